# shellcheck shell=bash
# What the scripts need, by Debian package name, and how to get what is missing.

# shellcheck disable=SC2034 # The scripts that source this file use them.
{
  program_packages=(g++ cmake make libhwy-dev libfmt-dev libyaml-cpp-dev libpng-dev zlib1g-dev libcli11-dev
    nlohmann-json3-dev)
  test_packages=(libgtest-dev libgmock-dev libssl-dev)
  lint_packages=(git clang-format shellcheck python3)
  # From conda-forge. This clang-tidy skips system headers, and takes a third of the time of Debian's.
  conda_lint_packages=(clang-tools=22 clang-22 llvm-openmp=22 ruff=0.16 mypy=2 numpy)
  # The build goes on without these, and `pixparity devices` or CMake says what that leaves out.
  optional_program_packages=(ninja-build libbenchmark-dev libtiff-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd
    oclgrind)
  optional_test_packages=(ocl-icd-opencl-dev groff-base dpkg-dev file)
  downloads=${XDG_CACHE_HOME:-$HOME/.cache}/pixparity-tools
}

say() { printf 'pixparity: %s\n' "$*" >&2; }

has_program() { command -v "$1" >/dev/null; }

# Looks where CMake looks, so that a library unpacked under CMAKE_PREFIX_PATH counts.
has_header() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}" /usr/local /usr "${CUDA_HOME:-/usr/local/cuda}"; do
    [[ -e $prefix/include/$1 ]] && return
  done
  return 1
}

has_package() {
  case $1 in
    g++) has_program "${CXX:-c++}" ;;
    make) has_program make || has_program ninja ;;
    ninja-build) has_program ninja ;;
    libhwy-dev) has_header hwy/highway.h ;;
    libfmt-dev) has_header fmt/format.h ;;
    libyaml-cpp-dev) has_header yaml-cpp/yaml.h ;;
    libpng-dev) has_header png.h ;;
    # Debian keeps this header in a folder for each architecture.
    libtiff-dev) has_header tiffio.h || compgen -G '/usr/include/*/tiffio.h' >/dev/null ;;
    libcli11-dev) has_header CLI/CLI.hpp ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp ;;
    libgtest-dev) has_header gtest/gtest.h ;;
    libgmock-dev) has_header gmock/gmock.h ;;
    libssl-dev) has_header openssl/evp.h ;;
    zlib1g-dev) has_header zlib.h ;;
    libbenchmark-dev) has_header benchmark/benchmark.h ;;
    opencl-c-headers) has_header CL/cl.h ;;
    ocl-icd-libopencl1) [[ $(PATH=$PATH:/sbin ldconfig -p) == *libOpenCL.so.1* ]] ;;
    ocl-icd-opencl-dev) [[ $(c++ -print-file-name=libOpenCL.so 2>/dev/null) == /* ]] ;;
    # Whoever sets OCL_ICD_VENDORS has chosen their own drivers.
    pocl-opencl-icd) [[ -n ${OCL_ICD_VENDORS:-} || -e /etc/OpenCL/vendors/pocl.icd ]] ;;
    groff-base) has_program groff ;;
    dpkg-dev) has_program dpkg-shlibdeps ;;
    qemu-user) has_program qemu-aarch64 ;;
    *) has_program "$1" ;;
  esac
}

missing_packages() {
  local package
  for package; do has_package "$package" || echo "$package"; done
}

# run_apt ARGUMENT... fails where nothing may be installed.
run_apt() {
  [[ -z ${PIXPARITY_NO_INSTALL:-} && -e /etc/debian_version ]] || return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  if ((EUID != 0)); then
    has_program sudo || return
    apt=(sudo "${apt[@]}")
  fi
  say "running apt-get $*"
  "${apt[@]}" "$@" </dev/null >&2
}

apt_install() {
  # One unreachable source fails the update, and the others may still have the packages.
  run_apt update || true
  run_apt install -y --no-install-recommends "$@"
}

# provide REQUIRED... [-- OPTIONAL...] installs what is missing. Fails if a required package stays missing.
provide() {
  local required=() missing
  while (($#)) && [[ $1 != -- ]]; do
    required+=("$1")
    shift
  done
  mapfile -t missing < <(missing_packages "${required[@]}" "${@:2}")
  if ((${#missing[@]} == 0)) || apt_install "${missing[@]}"; then return; fi

  mapfile -t missing < <(missing_packages "${@:2}")
  ((${#missing[@]} == 0)) || say "going on without ${missing[*]}"
  mapfile -t missing < <(missing_packages "${required[@]}")
  ((${#missing[@]} == 0)) && return
  say "install these Debian packages, or your system's equivalents: ${missing[*]}"
  say "a library in another place is found through CMAKE_PREFIX_PATH"
  return 1
}

# provide_conda PREFIX [OPTION...] PACKAGE... installs what Debian lacks from conda-forge, once.
provide_conda() {
  local prefix=$1 stamp=$1/conda-meta/pixparity-request
  [[ -e $stamp && $(<"$stamp") == "${*:2}" ]] && return
  if ! has_program micromamba; then
    say "install micromamba, which fetches ${*:2}"
    return 1
  fi
  say "installing ${*:2} in $prefix with micromamba"
  # A first attempt that failed leaves this file, and micromamba then refuses the folder.
  rm -f "$prefix/.mambarc"
  rmdir "$prefix" 2>/dev/null || true
  micromamba create --yes --prefix "$prefix" --channel conda-forge "${@:2}" </dev/null >/dev/null &&
    echo "${*:2}" >"$stamp"
}

# NVRTC 13 has dropped the GPUs before sm_75, and needs a newer driver.
provide_nvrtc_12() {
  [[ -z ${PIXPARITY_NVRTC_12:-} ]] || return 0
  provide_conda "$downloads/nvrtc-12" --no-deps cuda-nvrtc=12.0 &&
    export PIXPARITY_NVRTC_12=$downloads/nvrtc-12/lib/libnvrtc.so.12
}
