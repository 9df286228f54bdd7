/* Phrases for messages, which the arena owns, and the words of Spot's own. */
#pragma once

#include "tfplugin6/value.h"

/* Such as "1 node" or "3 nodes". */
const char *spot_counted(tf_arena *arena, int64_t count, const char *noun);

/* Collects phrases, and names only the first of many. Start from `{.arena = arena}`. */
typedef struct {
    tf_arena *arena;
    const char *first;
    int64_t count;
} spot_phrases;

void spot_add_phrase(spot_phrases *phrases, const char *format, ...) TF_PRINTF(2, 3);
/* Such as "a, b, and 7 more", or "". */
const char *spot_join_phrases(const spot_phrases *phrases);

/* True if `text`, which may be NULL, has `word`, which is in lower case. Case, spaces and marks do
 * not count, since Spot spells a status in several ways: NoWinningBids, No Winning Bids. */
bool spot_has_word(const char *text, const char *word);
