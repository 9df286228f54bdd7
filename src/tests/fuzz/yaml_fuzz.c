/* Token files, ~/.spot_config and kubeconfigs all come through this reader. */
#include "api/yaml_text.h"
#include "fuzz/fuzz.h"

static void fuzz(tf_arena *arena, const char *input, size_t length) {
    const char *problem;
    const tf_value *parsed = spot_yaml_parse(&problem, arena, input, length);
    REQUIRE(!parsed != !problem);
    const tf_value *document = TF_MAP_OF(arena, {"name", tf_string(arena, input)});
    const char *printed = spot_yaml_print(arena, document);
    if (!printed) return;
    parsed = spot_yaml_parse(&problem, arena, printed, strlen(printed));
    REQUIRE(parsed && tf_equal(parsed, document));
}
