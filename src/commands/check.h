#ifndef SPOT_COMMANDS_CHECK_H
#define SPOT_COMMANDS_CHECK_H

/* `arguments` follow the command's name, and end at NULL. Returns the exit status. */
int spot_check(char **arguments);

#endif
