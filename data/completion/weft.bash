# shellcheck shell=bash
# Completion for bash. The words come from Weft itself; see ui/cli/completion.h.
_weft() {
    local cur words cword line word kept
    _get_comp_words_by_ref -n =: cur words cword

    # Bash replaces only what follows the last = or : in a word.
    kept=${cur%"${cur##*["${COMP_WORDBREAKS//[^=:]/}"]}"}
    COMPREPLY=()
    while IFS= read -r line; do
        word=${line%%$'\t'*}
        if [[ $line == :files ]]; then
            cur=${cur#--*=} _filedir
        else
            COMPREPLY+=("${word#"$kept"}")
        fi
    done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}
complete -F _weft weft
