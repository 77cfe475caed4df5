# Completion for weir and weir-cli.                                           -*- shell-script -*-

# Usage: _weir_offer COMPGEN-ARGUMENT…
_weir_offer() { mapfile -t COMPREPLY < <(compgen "$@" -- "$word"); }

# Usage: _weir_offer_paths -f|-d
_weir_offer_paths() {
  compopt -o filenames 2>/dev/null
  _weir_offer "$1"
}

# The options come from the program itself, so that none can be forgotten here.
_weir_offer_options() {
  _weir_offer -W "$(LC_ALL=C.UTF-8 "${COMP_WORDS[0]}" --help 2>/dev/null |
    sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')"
}

# The names of profiles are the headings of AWS's two shared files.
_weir_offer_aws_profiles() {
  local name
  COMPREPLY=()
  while read -r name; do
    if [[ $name == "$word"* ]]; then COMPREPLY+=("$name"); fi
  done < <(sed -nE 's/^\[(profile +)?([[:alnum:]_.@+-]+)\].*/\2/p' \
    "${AWS_CONFIG_FILE:-$HOME/.aws/config}" \
    "${AWS_SHARED_CREDENTIALS_FILE:-$HOME/.aws/credentials}" 2>/dev/null | sort -u)
}

_weir() {
  local word=${COMP_WORDS[COMP_CWORD]}
  if [[ $word == -* ]]; then _weir_offer_options; else _weir_offer_paths -f; fi
}

_weir_cli() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}

  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  case $option in
    -i | --input-file | --ca-certificate | --queue | --checksums | --failed | --report | \
      --manifest | --netrc-file | --load-cookies) _weir_offer_paths -f ;;
    -d | --dir | --backup-dir) _weir_offer_paths -d ;;
    -j | --jobs) _weir_offer -W auto ;;
    --aws-profile) _weir_offer_aws_profiles ;;
    --existing) _weir_offer -W 'rename skip replace' ;;
    *) if [[ $word == -* ]]; then _weir_offer_options; else COMPREPLY=(); fi ;;
  esac
}

complete -F _weir weir
complete -F _weir_cli weir-cli
