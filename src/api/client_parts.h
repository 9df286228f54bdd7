/* The inside of a client, for this layer alone. The client owns each part. */
#ifndef SPOT_API_CLIENT_PARTS_H
#define SPOT_API_CLIENT_PARTS_H

#include <stdatomic.h>

#include "client.h"

typedef struct spot_login spot_login;
typedef struct spot_shelves spot_shelves;
typedef struct spot_memos spot_memos;

struct spot_client {
    spot_settings settings;
    spot_login *login;
    spot_shelves *shelves;
    spot_memos *memos;
    atomic_bool has_written;
};

spot_login *spot_login_new(const spot_settings *settings);
void spot_login_free(spot_login *login);
spot_shelves *spot_shelves_new(void);
void spot_shelves_free(spot_shelves *shelves);
spot_memos *spot_memos_new(void);
void spot_memos_free(spot_memos *memos);

#endif
