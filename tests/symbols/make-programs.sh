#!/bin/sh
# make-programs.sh SOURCES OUT: builds the binaries that the tests look into, each in a folder of its own.
set -eu

sources=$(cd "$1" && pwd)
rm -rf "$2"
mkdir -p "$2"
cd "$2"

build() {
    mkdir "$1"
    folder=$1
    shift
    gcc -g -O0 -Wl,--build-id "$@" -o "$folder/steps" "$sources/steps.c"
}

# split FOLDER: moves the symbols to FOLDER-debug, and leaves a debug link.
split() {
    mkdir "$1-debug"
    objcopy --only-keep-debug --compress-debug-sections "$1/steps" "$1-debug/steps.dbg"
    objcopy --strip-all --add-gnu-debuglink="$1-debug/steps.dbg" "$1/steps"
}

build pie -fPIE -pie
build fixed -fno-PIE -no-pie
build prelinked -fPIC -shared -Wl,-Ttext-segment=0x30000000
build compressed -fPIE -pie -gz
build other -fPIE -pie -DFACTOR=5
build stripped -fPIE -pie
split stripped
build unmarked -fPIE -pie -Wl,--build-id=none
split unmarked
build unmarked-other -fPIE -pie -Wl,--build-id=none -DFACTOR=5
split unmarked-other

# The same bytes wherever it is built, so that seeded damage is the same too.
build placeless -fPIE -pie -ffile-prefix-map="$sources=/src" -ffile-prefix-map="$PWD=/build" \
    -ffile-prefix-map="$(pwd -P)=/build"

mkdir cxx
g++ -g -O0 -fPIE -pie -o cxx/shapes "$sources/shapes.cc"
