# The Debian and Ubuntu packages that kerf needs. Sourced by ./run, .ci/run and bench/run.

build_packages=(
  g++ cmake ninja-build pkg-config ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libsdl2-dev libimgui-dev
  libglm-dev libcli11-dev nlohmann-json3-dev libfmt-dev libtbb-dev libopenexr-dev libstb-dev zlib1g-dev
  libglu1-mesa-dev libxxhash-dev libfontconfig-dev libfreetype-dev libharfbuzz-dev libpolyclipping-dev libqhull-dev
  libzip-dev libpugixml-dev libdraco-dev libmeshoptimizer-dev libwebp-dev
  libx11-dev fonts-dejavu-core fonts-wqy-microhei openscad fonts-liberation
)
test_packages=(
  libgtest-dev libgmock-dev xvfb xdotool python3-numpy python3-jsonschema locales x11-xkb-utils x11-utils
  libassimp-dev assimp-testmodels gltfpack
)
deb_packages=(dpkg-dev file)
bench_packages=(libembree-dev libassimp-dev libvulkan-dev glslang-tools glmark2-data python3-numpy)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  echo "Installing ${missing[*]}"
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  # Container images leave out documentation, which is where Dear ImGui's SDL back ends are.
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o 'Dpkg::Options::=--path-include=/usr/share/doc/libimgui-dev/*' "${missing[@]}"
}
