# Bash completion for galley. The program gives the words, and where it has none, bash gives paths.
_galley() {
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  # A setting's value follows its key at once.
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace; fi
}
complete -o default -F _galley galley
