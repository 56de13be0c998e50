# shellcheck shell=bash
# Bash completion for pmucheck(1). Commands, options and checks come from its --help.

# The first word of each entry under the headings that match.
_pmucheck_entries() { # HEADING PROGRAM [COMMAND]
	"${@:2}" --help 2>/dev/null |
		awk -v heading="$1" '/^[^ ]/ { on = $0 ~ heading } on && /^  [^ ]/ { print $1 ~ /,$/ ? $2 : $1 }'
}

_pmucheck_offer() { # WORDS TYPED [PREFIX]
	mapfile -t COMPREPLY < <(compgen -P "${3-}" -W "$1" -- "$2")
}

_pmucheck() {
	local program=$1 typed=$2 option=$3 commands command='' word words
	local roles='instructions branches taken-branches conditional-branches ticks'

	# Bash splits --level=full at the sign.
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
	commands=$(_pmucheck_entries ^Commands "$program")
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		if [[ -z $command ]] && grep -qxF -- "$word" <<<"$commands"; then
			command=$word
		fi
	done

	COMPREPLY=()
	case $option in
	--only | --skip | --require)
		words=$(_pmucheck_entries ^Checks "$program")
		[[ $option != --require ]] || words+=" $roles"
		_pmucheck_offer "$words" "${typed##*,}" "${typed%"${typed##*,}"}"
		;;
	--format)
		words=$("$program" ${command:+"$command"} --help | sed -n 's/,//g; s/^  --format FORMAT//p')
		_pmucheck_offer "$words" "$typed"
		;;
	--level) _pmucheck_offer 'quick full' "$typed" ;;
	--cpus) _pmucheck_offer all "$typed" ;;
	--rr-version) _pmucheck_offer master "$typed" ;;
	--event) _pmucheck_offer "$roles" "$typed" && compopt -o nospace 2>/dev/null ;;
	--jobs | -j | --duration | --core | --label) ;;
	--output | -o | --tables | --list | --probe | --baseline) compopt -o default 2>/dev/null ;;
	*)
		if [[ $typed == -* ]]; then
			_pmucheck_offer "$(_pmucheck_entries ^Options "$program" ${command:+"$command"})" "$typed"
		elif [[ -z $command ]]; then
			_pmucheck_offer "$commands" "$typed"
		else
			compopt -o default 2>/dev/null
		fi
		;;
	esac
	return 0
}

complete -F _pmucheck pmucheck
