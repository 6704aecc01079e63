# shellcheck shell=bash
_capsdump() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
    # Bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current='' previous+='='
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}=
    fi
    case $previous in
    --format | --format=) words="summary text json html profile csv ndjson prometheus labels env policy junit hosts" ;;
    --fail-on | --fail-on=) words="error warning note" ;;
    --count | --count=) words="models reports" ;;
    --probe=) words="compute generated-compute generated-commands cuda-module cu-launch tosa matrices arithmetic memory vram" ;;
    *)
        if [[ $current == -* ]]; then
            words="--text --json --html --format --output --device --full --probe --from --anonymous --timeout
                --all --profile --require --every-device --against --baseline --column
                --policy --fail-on --show --where --by --count --share --help --version"
        elif ((COMP_CWORD == 1)); then
            words="get check pick diff fleet survey"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _capsdump capsdump
