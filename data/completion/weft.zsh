#compdef weft
# Completion for zsh. The words come from Weft itself; see ui/cli/completion.h.
local line wants_files result=1
local -a whole keys

for line in ${(f)"$(${~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    if [[ $line == :files ]]; then
        wants_files=1
        continue
    fi
    line=${${line//:/\\:}/$'\t'/:}
    if [[ ${line%%:*} == *= ]]; then keys+=(${line%:}); else whole+=(${line%:}); fi
done
_describe weft whole -- keys -S '' && result=0
if [[ -n $wants_files ]]; then
    compset -P 1 '--*='
    _files && result=0
fi
return result
