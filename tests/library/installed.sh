#!/usr/bin/env bash
# installed.sh BUILD_DIR STEP [ARGUMENT]: one test of pixparity as it is installed. Exits 77 to skip.
set -euo pipefail
source_dir=$(realpath "$(dirname "$0")/../..")
build_dir=$1
prefix=$build_dir/installed
examples=$build_dir/installed-examples
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

skip() {
  echo "$*"
  exit 77
}

# has TEXT: standard input holds it.
has() {
  local text
  text=$(cat)
  [[ $text == *"$1"* ]] && return
  printf 'expected "%s" in:\n%s\n' "$1" "$text"
  return 1
}

checks() { "$1" check depack --format mono12p --size 64x8 --device openmp | has ' 0 failed'; }

install_and_move() {
  rm -rf "$prefix"
  "$CMAKE" --install "$build_dir" --prefix "$folder/first place" >/dev/null
  mv "first place" "$prefix"
}

program() {
  checks "$prefix/bin/pixparity"
  mkdir no-drivers
  OCL_ICD_VENDORS=$PWD/no-drivers CUDA_VISIBLE_DEVICES='' "$prefix/bin/pixparity" devices >devices.txt
  has 'openmp:scalar' <devices.txt
  grep -E '^ *cuda[: ].*(needs|headers|NO_DEVICE)' devices.txt
  grep -E '^ *opencl[: ].*(needs|headers|install a driver)' devices.txt
}

watching() {
  "$CXX" "$source_dir/examples/programs/run_opencl.cpp" -o program -lOpenCL || skip "c++ cannot build an OpenCL program"
  echo 'kernel void filter(global uchar* in, global uchar* out, int w, int h) { if (w == 0) *out = *in; }' >kernel.cl
  "$prefix/bin/pixparity" watch -- ./program kernel.cl | has 'covered: 1 of the 1 recorded launches'
}

manual() {
  command -v groff >/dev/null || skip "groff is missing"
  groff -man -ww -Tascii -P-cbou "$prefix/share/man/man1/pixparity.1" >page.txt 2>warnings.txt
  diff /dev/null warnings.txt
  local command flag
  for command in run check replay hunt; do
    sed -n "/^pixparity $command\$/,/^[^ ]/p" page.txt >section.txt
    for flag in $("$prefix/bin/pixparity" "$command" --help | grep -oE '^ +(-.,)?--[a-z-]+' | grep -oE -- '--.*'); do
      [[ $flag == --help ]] || has "$flag" <section.txt
    done
  done
}

# The anchors that a Markdown page's headings get.
anchors() { sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}' "$1"; }

links() {
  local page link file status=0
  cd "$prefix/share/doc/pixparity"
  has '](docs/install.md' <README.md
  while IFS=: read -r page link; do
    file=${link%%#*}
    file=$(dirname "$page")/${file:-${page##*/}}
    if [[ -e $file && ($link != *'#'* || $'\n'$(anchors "$file")$'\n' == *$'\n'"${link#*#}"$'\n'*) ]]; then continue; fi
    echo "$page links to $link, which is not installed"
    status=1
  done < <(grep -roP --include='*.md' '\]\(\K[^): ]+(?=\))' .)
  return "$status"
}

# offers EXPECTED WORD...
offers() {
  COMP_WORDS=(pixparity "${@:2}")
  COMP_CWORD=$(($# - 1))
  _pixparity
  diff <(echo "$1") <(echo "${COMPREPLY[*]}")
}

completion() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/pixparity"
  offers check che
  offers median check me
  offers depack,sobel run depack,s
  offers --radius check median --rad
  offers 'rgb-mean rgb-polar' run sobel --mode rgb
  offers yuyv check --format yuyv
  offers 'quick full' check --level ''
  offers '' check --seed ''
  offers zsh --completion z
}

symbols() {
  nm --dynamic --defined-only --demangle "$prefix"/lib*/libpixparity.so >symbols.txt
  has 'pixparity::v1::Pipeline::run' <symbols.txt
  diff /dev/null <(grep -v ' pixparity::v1::' symbols.txt)
}

packages() {
  "$(dirname "$CMAKE")/cpack" --config "$build_dir/CPackConfig.cmake" -B "$folder"
  tar -xf pixparity-*.tar.gz
  checks pixparity-*/bin/pixparity
  compgen -G '*.deb' || skip "dpkg-shlibdeps is missing, so only the tarball was made"
  dpkg-deb --field ./*.deb Depends | has libc6
  dpkg-deb --extract ./*.deb root
  checks root/usr/bin/pixparity
  test -e root/usr/share/zsh/vendor-completions/_pixparity
}

# Building the library a second time would take minutes, so this compiles only the example's own file.
subdirectory() {
  command -v ninja >/dev/null || skip "ninja is missing"
  "$CMAKE" -S "$source_dir/examples/library" -B . -G Ninja -DPIXPARITY_CHECKOUT="$source_dir" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,nlohmann_json,GTest,CUDAToolkit}=ON
  ninja -t commands host_frames >commands.txt
  tail -n 1 commands.txt | has libpixparity.so
  bash -c "$(grep -E -- '-c [^ ]*host_frames.cpp' commands.txt | sed -E 's/ -M[DTF]( [^- ][^ ]*)?//g; s/ -o [^ ]+/ -fsyntax-only/')"
}

build_examples() {
  rm -rf "$examples"
  "$CMAKE" -S "$prefix/share/doc/pixparity/examples/library" -B "$examples" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_STANDARD=17 -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
  "$CMAKE" --build "$examples"
}

example() {
  [[ -e $examples/$1 ]] || skip "the library that $1 links to was not found"
  "$examples/$1"
}

matcher() {
  "$examples/unpack_test" | has '[  PASSED  ] 1 test'
  if "$examples/unpack_test" --gtest_also_run_disabled_tests >failure.txt; then return 1; fi
  has '[sign-fill]' <failure.txt
}

"${@:2}"
