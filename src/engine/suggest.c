#include "engine/suggest.h"

#include <string.h>

#include "api/spot/catalogue.h"
#include "tfplugin6/text.h"

enum { LONGEST_COMPARED = 64, SUGGESTIONS = 3 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= LONGEST_COMPARED; j++) row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t substituted = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = row[j];
            row[j] = smaller(substituted, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

static const char *nearest_names(tf_arena *arena, const tf_value *objects, const char *name) {
    size_t *distances = TF_NEW(arena, size_t, objects->count);
    for (size_t i = 0; i < objects->count; i++)
        distances[i] = edit_distance(name, spot_name_of(objects->items[i].value));
    const char *names = "";
    for (size_t taken = 0; taken < smaller(SUGGESTIONS, objects->count); taken++) {
        size_t best = 0;
        for (size_t i = 1; i < objects->count; i++)
            if (distances[i] < distances[best]) best = i;
        names = tf_text_list_add(arena, names, spot_name_of(objects->items[best].value));
        distances[best] = SIZE_MAX;
    }
    return names;
}

const tf_value *spot_catalogue_entry(spot_op *op, const tf_value *objects, const char *noun,
                                     const char *attribute, const char *name) {
    const tf_value *found = spot_find_named(objects, name);
    if (!tf_is_null(found)) return found;
    tf_error(op->call, TF_AT(attribute), tf_format(op->arena, "Unknown %s", noun),
             "Spot has no %s \"%s\". The nearest names are: %s.", noun, name,
             nearest_names(op->arena, objects, name));
    return NULL;
}
