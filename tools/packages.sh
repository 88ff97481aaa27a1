# shellcheck shell=bash
# Installs packages from conda-forge or apt. Sourced by the other tools.

# Prints the first conda-compatible installer on PATH, and fails when there is none.
find_conda() {
    command -v micromamba || command -v mamba || command -v conda
}

# Prints the folder of the environment that FILE describes, creating it if needed.
# The folder is named after the file's content, so checkouts share it and an edit makes a new one.
conda_environment() {
    local file=$1 cache=${XDG_CACHE_HOME:-$HOME/.cache}/matprev prefix
    prefix=$cache/env-$(sha256sum <"$file" | cut -c1-12)
    if [[ ! -e $prefix/.complete ]]; then
        mkdir -p "$cache" || return
        (
            flock 8
            [[ -e $prefix/.complete ]] && exit
            echo "Installing the packages of $file into $prefix"
            rm -rf "$prefix"
            CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
                "$(find_conda)" env create --prefix "$prefix" --file "$file" &&
                touch "$prefix/.complete"
        ) 8>"$cache/lock" >&2 </dev/null || return
    fi
    echo "$prefix"
}

# Installs those of the named Debian or Ubuntu packages that are missing.
apt_install() {
    if ! command -v apt-get >/dev/null; then
        echo "Set-up needs micromamba, mamba or conda on PATH, or Debian's or Ubuntu's apt-get." >&2
        return 2
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
