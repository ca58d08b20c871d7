# Fetches OpenCL drivers and offline compilers into one folder, and selects one for a command. None of them is
# registered with the system. Sourced by tests/drivers/run, after cmake/packages.sh.
drivers=${KERF_DRIVERS:-$root/build/drivers}

from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo "$2 comes from conda-forge: install micromamba (https://mamba.readthedocs.io), and run this again." >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$drivers/$1" --override-channels --channel conda-forge "${@:2}"
}

# Unpacks a Debian package, and installs only what it depends on.
from_debian() {
  local as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  (cd "$drivers/$1" && apt-get download -qq "$2" && dpkg-deb --extract "$2"_*.deb .)
  "${as_root[@]}" apt-get satisfy -y -qq --no-install-recommends "$(dpkg-deb --field "$drivers/$1/$2"_*.deb Depends)" >/dev/null
}

# Leaves the path of its library in NAME/vendors/only.icd, where the ICD loader looks for a driver.
fetch() {
  local folder=$drivers/$1 library
  [[ ! -s $folder/vendors/only.icd ]] || return 0
  echo "Fetching $1 into $folder"
  rm -rf "$folder"
  mkdir -p "$folder"
  case $1 in
  pocl) library=$(</etc/OpenCL/vendors/pocl.icd) ;;
  intel)
    install_missing python3-venv
    /usr/bin/python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1
    library=$folder/lib/libintelocl.so
    ;;
  pocl7) rmdir "$folder" && from_conda_forge pocl7 pocl-cpu=7 && library=$folder/lib/libpocl.so.2 ;;
  rusticl) from_debian rusticl mesa-opencl-icd && library=$(echo "$folder"/usr/lib/*/libRusticlOpenCL.so.1) ;;
  comgr) rmdir "$folder" && from_conda_forge comgr rocm-comgr=6.3 clang-19 && library=$folder/lib/libamd_comgr.so ;;
  nvvm) rmdir "$folder" && from_conda_forge nvvm cuda-compat=12.9.1 && library=$(echo "$folder"/cuda-compat/libnvidia-nvvm.so.5*) ;;
  ocloc) from_debian ocloc intel-opencl-icd && library=$(echo "$folder"/usr/lib/*/libocloc.so) ;;
  esac
  mkdir -p "$folder/vendors"
  echo "${library:?could not be fetched}" >"$folder/vendors/only.icd"
}

# usage: on DRIVER COMMAND...
on() {
  local variables=("OCL_ICD_VENDORS=$drivers/$1/vendors/")
  # It needs a newer TBB than the one that kerf links.
  [[ $1 != intel ]] || variables+=("LD_LIBRARY_PATH=$drivers/intel/lib")
  [[ $1 != rusticl ]] || variables+=(RUSTICL_ENABLE=llvmpipe)
  env -u OCL_ICD_FILENAMES "${variables[@]}" "${@:2}"
}
