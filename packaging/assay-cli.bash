# shellcheck shell=bash
# Completes commands and options from the program's own help, and file names otherwise.
_assay_cli() {
    local typed=${COMP_WORDS[COMP_CWORD]} word commands path=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
        commands=$("$1" "${path[@]}" --help | sed -n '/^Subcommands:/,$ s/^  \([a-z][a-z-]*\).*/\1/p')
        [[ -z $word || $word == -* ]] && continue
        grep -qxF -- "$word" <<<"$commands" || break
        path+=("$word")
    done
    if [[ $typed == -* ]]; then
        commands=$("$1" "${path[@]}" --help | sed -n 's/^  \(-.,\)\?\(--[a-z][a-z-]*\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$typed")
}
complete -o default -F _assay_cli assay-cli
