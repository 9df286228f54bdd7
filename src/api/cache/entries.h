/* The table that every cache keeps its entries in. */
#pragma once

#include "api/cache/deadline_lock.h"

/* The first member of each kind of entry. */
typedef struct {
    spot_deadline_lock lock; /* Guards the entry, and is held through a fetch. */
    tf_arena *arena;         /* Holds what was fetched last. NULL before that. */
} spot_cache_entry;

/* The entry of `size` bytes for a topic and a key, zeroed at first. The client owns it. */
void *spot_cache_entry_of(spot_client *client, const char *topic, const char *key, size_t size);
/* Frees what the entry holds, and returns its new arena. */
tf_arena *spot_cache_entry_clear(spot_cache_entry *entry);
