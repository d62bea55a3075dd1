# shellcheck shell=sh
# The ways in which the need- scripts install things. Each says what it runs, and does nothing the second time.

peers=${XDG_CACHE_HOME:-$HOME/.cache}/facteur-peers

lacking() {
	echo "This needs $*. Install it, then try again." >&2
	exit 1
}

apt() {
	echo "Running: apt-get $*" >&2
	sudo=
	[ "$(id -u)" -eq 0 ] || sudo=sudo
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
}

# from_debian PROGRAM PACKAGE...
from_debian() {
	command -v "$1" >/dev/null && return
	command -v apt-get >/dev/null || lacking "$1"
	shift
	apt update
	apt install -y --no-remove --no-install-recommends "$@"
}

# from_conda FOLDER PACKAGE
from_conda() {
	[ -d "$peers/$1/bin" ] && return
	command -v micromamba >/dev/null || lacking "micromamba, to get $2 from conda-forge"
	echo "Running: micromamba create -p $peers/$1 -c conda-forge $2" >&2
	micromamba create -q -y -p "$peers/$1" -c conda-forge "$2"
}

# from_go PACKAGE VERSION
from_go() {
	go version -m "$peers/${1##*/}" 2>/dev/null | grep -q "^[[:space:]]mod[[:space:]].*[[:space:]]$2[[:space:]]" && return
	echo "Running: GOBIN=$peers go install $1@$2" >&2
	GOBIN=$peers go install "$1@$2"
}

# from_npm FOLDER
from_npm() {
	cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
	from_debian npm npm
	echo "Running: npm ci, in $1" >&2
	(cd "$1" && npm ci --ignore-scripts --no-audit --no-fund && cp package-lock.json node_modules/.installed)
}

# unpack_debian PACKAGE, for a server whose installation would start it, or replace the machine's own.
unpack_debian() {
	[ -d "$peers/$1" ] && return
	draft=$peers/draft
	rm -rf "$draft" && mkdir -p "$draft"
	apt update
	(cd "$draft" && apt -o APT::Sandbox::User=root download "$1")
	dpkg-deb --extract "$draft/$1"_*.deb "$draft/$1"
	mv "$draft/$1" "$peers/$1"
	rm -rf "$draft"
}
