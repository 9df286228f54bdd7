#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/sanitizer.h"
#include "lifecycle/rpc.h"
#include "support.h"

static const tf_attribute members[] = {{.name = "in", .type = TF_BOOL}, {0}};
static const tf_attribute attributes[] = {{.name = "id", .type = TF_STRING},
                                          {.name = "one", .type = TF_OBJECT, .attributes = members},
                                          {0}};

static bool aborts(const tf_value *state, const char *path, bool writes) {
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGABRT, SIG_DFL);
        (void)(writes ? tf_with_path(arena, state, path, &tf_true) : tf_dig(state, path));
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status);
}

TEST(a_sanitizer_build_stops_at_a_misspelt_attribute) {
    Wire__Value given = {.json = {strlen("{\"one\":{}}"), (uint8_t *)"{\"one\":{}}"}};
    const tf_value *state =
        tf_decode(&(tf_call){.arena = arena}, &(tf_schema){.attributes = attributes}, &given);
    state = tf_with(arena, state, "id", &tf_empty_string);
    for (int writes = 0; writes < 2; writes++) {
        assert_false(aborts(state, "one.in", writes));
        assert_int_equal(aborts(state, "idd", writes), TF_SANITIZED);
        assert_int_equal(aborts(state, "one.inn", writes), TF_SANITIZED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_sanitizer_build_stops_at_a_misspelt_attribute)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
