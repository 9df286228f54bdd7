#include "api/http/url.h"

#include <stdlib.h>

#include "support.h"
#include "tfplugin6/platform.h"

TEST(base_urls_are_https_or_loopback) {
    const char *problem;
    const char *good[][2] = {{" https://a.example//\n", "https://a.example"},
                             {"https://a.example:8443/spot/", "https://a.example:8443/spot"},
                             {"http://localhost:80", "http://localhost:80"},
                             {"http://127.9.0.1", "http://127.9.0.1"},
                             {"http://[::1]:1/", "http://[::1]:1"}};
    const char *bad[][2] = {
        {"a.example", "starts with https://"},      {"file:///etc/hosts", "starts with https://"},
        {"https://a b", "starts with https://"},    {"https://u:p@a.example", "user name"},
        {"https://a.example/?x", "query"},          {"http://127.0.0.1.example", "plain http"},
        {"http://localhost.example", "plain http"}, {"http://[::2]", "plain http"}};
    for (size_t i = 0; i < TF_COUNT(good); i++)
        assert_string_equal(spot_base_url(&problem, arena, good[i][0]), good[i][1]);
    for (size_t i = 0; i < TF_COUNT(bad); i++) {
        assert_null(spot_base_url(&problem, arena, bad[i][0]));
        assert_mentions(problem, bad[i][1]);
    }
}

TEST(a_name_cannot_alter_a_path) {
    const char *bad[] = {NULL, "", ".", "..", "a/b", "a?b", "a#b", "a%2f", "-a", "a.", "A"};
    for (size_t i = 0; i < TF_COUNT(bad); i++) assert_false(spot_is_name(bad[i]));
    assert_true(spot_is_name("gp.vs1.medium-dfw"));
    assert_false(spot_is_label("a.b"));
    assert_true(spot_is_label(tf_format(arena, "%063d", 0)));
    assert_false(spot_is_label(tf_format(arena, "%064d", 0)));
}

TEST(no_proxy_works_as_in_go) {
    const struct {
        const char *no_proxy, *url;
        bool direct;
    } cases[] = {
        {"", "https://a.example", false},
        {"*", "https://a.example", true},
        {"b.example, A.example", "https://a.example", true},
        {"a.example", "https://x.a.example", true},
        {"a.example", "https://xa.example", false},
        {".a.example", "https://a.example", false},
        {"*.a.example", "https://x.a.example", true},
        {"a.example:443", "https://a.example", true},
        {"a.example:8443", "https://a.example", false},
        {"192.0.2.0/25", "https://192.0.2.127", true},
        {"192.0.2.0/25", "https://192.0.2.128", false},
        {"2001:db8::/32", "https://[2001:db8::1]", true},
        {"[2001:db8::1]:443", "https://[2001:db8::1]", true},
        {"", "https://localhost", true},
    };
    tf_set_variable("HTTPS_PROXY", "http://proxy.example");
    tf_set_variable("no_proxy", NULL);
    for (size_t i = 0; i < TF_COUNT(cases); i++) {
        tf_set_variable("NO_PROXY", cases[i].no_proxy);
        assert_string_equal(spot_proxy_for(arena, cases[i].url),
                            cases[i].direct ? "" : "http://proxy.example");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(base_urls_are_https_or_loopback),
        CASE(a_name_cannot_alter_a_path),
        CASE(no_proxy_works_as_in_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
