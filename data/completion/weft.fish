# Completion for fish. The words come from Weft itself; see ui/cli/completion.h.
function __weft_complete
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l option (string match --regex -- '^--[^=]*=' "$word"; or echo)

    for line in ($words[1] __complete $words[2..] "$word" 2>/dev/null)
        if test "$line" = :files
            printf '%s\n' $option(__fish_complete_path (string replace --regex -- '^--[^=]*=' '' "$word"))
        else
            printf '%s\n' $line
        end
    end
end
complete --command weft --no-files --arguments '(__weft_complete)'
