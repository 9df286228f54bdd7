/* A provider to copy. It keeps notes as text files in one directory. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tfplugin6/provider.h"
#include "tfplugin6/text.h"

enum { LARGEST_NOTE = 64 << 10 };

/* What every call needs. A real provider keeps its API client here. */
typedef struct {
    tf_arena *arena;
    const char *directory;
} settings;

static bool validate_name(tf_call *call, const tf_path *path, const tf_value *name) {
    return (name->length && strspn(name->text, "abcdefghijklmnopqrstuvwxyz") == name->length) ||
           tf_error(call, path, "Invalid name", "\"%s\" is not lowercase letters.", name->text);
}

// clang-format off
static const tf_attribute provider_attributes[] = {
    {.name = "directory", .type = TF_STRING, .flags = TF_REQUIRED,
     .description = "Where the notes are."},
    {0},
};

static const tf_attribute note_attributes[] = {
    {.name = "id", .type = TF_STRING, .flags = TF_COMPUTED | TF_USE_STATE_FOR_UNKNOWN,
     .description = "The same as `name`. Pulumi needs an `id`."},
    {.name = "name", .type = TF_STRING, .flags = TF_REQUIRED | TF_REQUIRES_REPLACE,
     .validate = validate_name, .description = "The file's name."},
    {.name = "text", .type = TF_STRING, .flags = TF_REQUIRED, .description = "What it says."},
    {.name = "colour", .type = TF_STRING, .flags = TF_OPTIONAL, .description = "Not used.",
     .deprecated = "Notes have no colour. Remove it."},
    {.name = "revision", .type = TF_NUMBER, .flags = TF_COMPUTED,
     .description = "How many times the provider has written it."},
    {0},
};

static const tf_attribute lookup_attributes[] = {
    {.name = "name", .type = TF_STRING, .flags = TF_REQUIRED, .validate = validate_name,
     .description = "The file's name."},
    {.name = "text", .type = TF_STRING, .flags = TF_COMPUTED, .description = "What it says."},
    {0},
};
// clang-format on

static bool configure(tf_call *call, const tf_value *config, const char *client_version) {
    (void)client_version;
    const char *directory = tf_text(tf_get(config, "directory"));
    if (!directory)
        return tf_error(call, TF_AT("directory"), "Unknown directory", "It must be known at plan.");
    /* The call's arena ends with the call, so what must last is copied out of it. */
    tf_arena *arena = tf_arena_new();
    settings *given = TF_NEW(arena, settings, 1);
    *given = (settings){arena, tf_copy_text(arena, directory)};
    call->provider_data = given;
    return true;
}

static void free_settings(void *given) { tf_arena_free(((settings *)given)->arena); }

static const char *path_of(tf_call *call, const tf_value *note) {
    const settings *given = call->provider_data;
    return tf_format(call->arena, "%s/%s.txt", given->directory, tf_text(tf_get(note, "name")));
}

static bool file_error(tf_call *call, const char *summary, const tf_value *note) {
    const char *cause = strerror(errno);
    return tf_error(call, NULL, summary, "%s: %s", path_of(call, note), cause);
}

static bool write_note(const tf_value **state, tf_call *call, const tf_change *change) {
    const tf_value *note = change->planned;
    /* A create must not take over a file that is already there. */
    FILE *file = fopen(path_of(call, note), tf_is_null(change->prior) ? "wx" : "w");
    if (!file) return file_error(call, "Cannot write the note", note);
    bool written = fputs(tf_text(tf_get(note, "text")), file) >= 0;
    if (fclose(file) != 0 || !written) return file_error(call, "Cannot write the note", note);

    int64_t writes = 0;
    tf_as_integer(&writes, tf_private_get(call, "writes"));
    const tf_value *revision = tf_integer(call->arena, writes + 1);
    tf_private_set(call, "writes", revision);
    /* Every value that the plan left unknown must now be filled. */
    note = tf_with(call->arena, note, "id", tf_get(note, "name"));
    *state = tf_with(call->arena, note, "revision", revision);
    return true;
}

static bool read_note(const tf_value **state, tf_call *call) {
    FILE *file = fopen(path_of(call, *state), "r");
    if (!file && errno == ENOENT) {
        *state = &tf_null;
        return true;
    }
    if (!file) return file_error(call, "Cannot read the note", *state);
    char *text = tf_alloc(call->arena, LARGEST_NOTE + 1, 1);
    size_t length = fread(text, 1, LARGEST_NOTE + 1, file);
    (void)fclose(file);
    if (length > LARGEST_NOTE) return tf_error(call, NULL, "Note too large", "It is over 64 KiB.");
    *state = tf_with(call->arena, *state, "text", tf_string_bytes(call->arena, text, length));
    return true;
}

static bool delete_note(const tf_value **state, tf_call *call) {
    if (remove(path_of(call, *state)) != 0 && errno != ENOENT)
        return file_error(call, "Cannot delete the note", *state);
    *state = &tf_null;
    return true;
}

/* The CLI calls `read` next, which fills in the rest. */
static bool import_note(const tf_value **state, tf_call *call, const char *id,
                        const tf_value *identity) {
    (void)identity;
    const tf_value *name = tf_string(call->arena, id);
    *state = TF_MAP_OF(call->arena, {"id", name}, {"name", name});
    return validate_name(call, NULL, name);
}

/* Schema version 0 had `body` in place of `text`. */
static bool rename_body(const tf_value **stored, tf_call *call, int64_t stored_version) {
    (void)stored_version;
    *stored = tf_with(call->arena, *stored, "text", tf_get(*stored, "body"));
    return true;
}

static bool look_up_note(const tf_value **state, tf_call *call) {
    const char *name = tf_text(tf_get(*state, "name"));
    return read_note(state, call) &&
           (!tf_is_null(*state) ||
            tf_error(call, TF_AT("name"), "Not found", "There is no note \"%s\".", name));
}

static const tf_resource resources[] = {
    {.name = "notes_note",
     .schema = {.version = 1, .description = "A note.", .attributes = note_attributes},
     .create = write_note,
     .read = read_note,
     .update = write_note,
     .destroy = delete_note,
     .import = import_note,
     .upgrade_raw = rename_body},
    {0},
};

static const tf_source data_sources[] = {
    {.name = "notes_note",
     .schema = {.description = "Reads a note.", .attributes = lookup_attributes},
     .read = look_up_note},
    {0},
};

static const tf_provider provider = {
    .address = "terraform.local/local/notes",
    .version = "1.0.0",
    .schema = {.attributes = provider_attributes},
    .configure = configure,
    .free_provider_data = free_settings,
    .resources = resources,
    .data_sources = data_sources,
};

int main(int argc, char **argv) { return tf_serve(&provider, argc, argv); }
