# What release and dist know of versions. They run at the top of the checkout.

export GOWORK=off
core=$(go list -m)
toolrun=runtime/ext/cmd/toolrun

refuse() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# newest prints the highest of the versions on its input. To sort, a ~ comes before the end of a line, as a pre-release must.
newest() { sed 's/-/~/' | sort -V | tail -n 1 | tr '~' -; }

last_release() { git tag --list 'v[0-9]*' | newest; }

# own_requirements prints which of toolgen's modules the one in the folder $1 requires, each as path@version.
own_requirements() { grep -Eo "$core(/[a-z/]+)? v[^ ]+" "$1/go.mod" | tr ' ' @; }

# tags_of prints the tags of the version $1 for the modules in the folders that follow.
tags_of() {
	tagged=$1
	shift
	printf '%s\n' "$@" | sed "s|\$|/$tagged|; s|^\./||"
}

# from_clone runs a command whose go takes toolgen's modules from the tags in $scratch/src, as a user's does from a host.
# They go to a module cache of their own, as nothing is published yet.
from_clone() {
	git config --file "$scratch/gitconfig" "url.$scratch/src.insteadOf" "https://$core"
	proxies=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
	env GIT_CONFIG_GLOBAL="$scratch/gitconfig" GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=file GONOPROXY="$core" GONOSUMDB="$core" \
		GOPROXY="$proxies" GOMODCACHE="$scratch/modules" GOFLAGS=-modcacherw "$@"
}

# check_coming refuses a version that the next release cannot have.
check_coming() {
	number='(0|[1-9][0-9]*)'
	word="($number|[0-9]*[A-Za-z][0-9A-Za-z]*)"
	printf '%s\n' "$1" | grep -Eqx "v$number\\.$number\\.$number(-$word(\\.$word)*)?" ||
		refuse "VERSION is \"$1\"; want a semantic version, such as v1.2.3 or v1.2.3-rc.1"
	case $1 in
	v0.* | v1.*) ;;
	*) refuse "$1 needs module paths that end in /${1%%.*}" ;;
	esac
	last=$(last_release)
	if [ "$(printf '%s\n' "$last" "$1" | newest)" = "$last" ]; then
		refuse "$1 is not later than the last release, $last"
	fi
}
