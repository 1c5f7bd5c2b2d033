# shellcheck shell=bash
# Packages and builds, for the scripts in this directory's parent. `root` is the checkout.
: "${root:?}"

run_packages=(wine wine64 libvulkan1 mesa-vulkan-drivers xvfb xauth openbox fonts-dejavu-core)
build_packages=(cmake ninja-build gcc-mingw-w64-x86-64-win32 directx-headers-dev dpkg-dev xz-utils lua-argparse
    lua-luassert lua-say lua-dkjson libjs-chart.js libjsmn-dev)

say() {
    echo "swaplab: $*" >&2
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local installed package missing=() as_root=()
    command -v dpkg-query >/dev/null || return 0 # elsewhere the user installs them; docs/command-line.md lists them
    # shellcheck disable=SC2016 # dpkg-query expands these itself
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing missing packages: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            say "that needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
            exit 3
        }
        as_root=(sudo)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -oDPkg::Lock::Timeout=300 -oDpkg::Use-Pty=0)
    "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; trying with the lists as they are"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build PRESET [TARGET...]
build() {
    local preset=$1
    shift
    mkdir -p "$root/build"
    (
        flock 8
        cd "$root" || exit
        [[ -f build/$preset/build.ninja ]] || cmake --preset "$preset" --log-level=WARNING
        cmake --build --preset "$preset" ${1:+--target "$@"}
    ) 8>"$root/build/$preset.lock" </dev/null >&2
}

# One look at the files' times, since even a build with nothing to do takes longer than swaplab takes to start.
build_if_stale() {
    local stamp=$root/build/mingw/up-to-date
    local inputs=("$root"/{CMakeLists.txt,CMakePresets.json,src,shaders} "$root"/scripts/{cmake,lib,policies,scenarios,starter})
    if [[ -f $stamp && -f $root/build/mingw/swaplab.exe && -z $(find "${inputs[@]}" -newer "$stamp" -print -quit) ]]; then
        return
    fi
    need_packages "${run_packages[@]}" "${build_packages[@]}"
    say "building"
    mkdir -p "$root/build/mingw"
    touch "$stamp.$$"
    build mingw swaplab taskbar
    mv "$stamp.$$" "$stamp"
}
