#pragma once

/* `arguments` follow the command's name, and end at NULL. Returns the exit status. */
int spot_status_command(char **arguments);
