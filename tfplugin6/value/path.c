#include "tfplugin6/call.h"

const char *tf_path_text(tf_arena *arena, const tf_path *path) {
    if (!path) return "the value";
    const char *above = path->parent ? tf_path_text(arena, path->parent) : "";
    if (path->name) return tf_format(arena, "%s%s%s", above, *above ? "." : "", path->name);
    if (path->key) return tf_format(arena, "%s[\"%s\"]", above, path->key);
    return tf_format(arena, "%s[%zu]", above, path->index);
}
