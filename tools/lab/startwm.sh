#!/bin/sh
# The session ends when the agent does.
sh '@LAB@/etc/beside.sh' &
export DOTNET_ROOT='@DOTNET@'
# An account's own script may take the agent's place, as a broken host's logon would.
if [ -f "$HOME/instead.sh" ]; then exec sh "$HOME/instead.sh" 2>"$HOME/agent.log"; fi
exec '@LAB@/agent/vdi-harness-agent' --settings '@LAB@/settings/agent-settings.json' 2>"$HOME/agent.log"
