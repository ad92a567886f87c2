#!/usr/bin/env bash
# speak-french.sh WEFT
# People read French; programs read the same bytes as in any other locale.
set -euo pipefail

weft=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WEFT_CACHE_DIR=$scratch/cache
unset LANGUAGE
localedef --inputfile=fr_FR --charmap=UTF-8 "$scratch/fr_FR.UTF-8"

in_french() {
    LOCPATH=$scratch LC_ALL=fr_FR.UTF-8 "$weft" "$@"
}

fail() {
    echo "in French, $*" >&2
    exit 1
}

expect_same() {
    local french plain
    french=$(in_french "$@" --sample)
    plain=$(LC_ALL=C.UTF-8 "$weft" "$@" --sample)
    [[ $french == *$'\n'* && $french == "$plain" ]] || fail "weft $* prints something else"
}

[[ $(in_french table cpus --sample) == *Occupé* ]] || fail "a table has English titles"
[[ $(in_french table cpu --sample 2>&1 || true) == *vouliez-vous* ]] || fail "an error is in English"
[[ $(in_french table findings --sample) == *"attendu 478.7 ms"* ]] || fail "a finding has no decimal point"

expect_same table cycles --format csv --from +0.5s --set power-exponent=2.5
expect_same table cycles --format json --filter 'relative_energy > 0.01'
expect_same table threads --format csv --filter 'running_ns > 1.5ms'
expect_same states kernel --format csv --at +1.25s
expect_same events --format json --limit 50
