#include "api/auth/credentials.h"

#include <stdlib.h>

#include "api/auth/claims.h"
#include "support.h"
#include "tfplugin6/platform.h"

static const char token[] = "v1.AbC-dEf_123";

static spot_credential from_file(const char *text) {
    return spot_credential_from_file(arena, "The file", text, strlen(text));
}

static spot_credential from_utf16(const char *text, bool big_endian, bool marked) {
    size_t length = 2 * (strlen(text) + marked);
    char *bytes = tf_alloc(arena, length, 1);
    if (marked) bytes[big_endian] = '\xFF', bytes[!big_endian] = '\xFE';
    for (size_t i = 0; text[i]; i++) bytes[2 * (i + marked) + big_endian] = text[i];
    return spot_credential_from_file(arena, "The file", bytes, length);
}

TEST(files_read_alike_however_they_were_saved) {
    const char *files[] = {
        "v1.AbC-dEf_123",
        "v1.AbC-dEf_123\r\n\r\n",
        "  \"v1.AbC-dEf_123\"\t\n",
        "# from the console\nBearer v1.AbC-dEf_123 # mine\n",
        "v1.AbC-\ndEf_123\n",
        "org: team\r\nrefreshToken: v1.AbC-dEf_123\r\naccessToken: other\r\n",
        "---\nrefreshToken: 'v1.AbC-dEf_123'\n...\n",
        "refreshToken: >-\n  v1.AbC-\n  dEf_123\nregion: x\n",
        "refreshToken: |\n  v1.AbC-dEf_123\n",
        "refresh_token: v1.AbC-dEf_123\ntoken: other",
        "refreshToken: \"\"\ntoken: v1.AbC-dEf_123",
        "{\"refreshToken\": \"v1.AbC-dEf_123\", \"more\": [1, null]}",
    };
    for (size_t i = 0; i < TF_COUNT(files); i++) {
        assert_string_equal(from_file(files[i]).token, token);
        assert_string_equal(from_file(tf_format(arena, "\xEF\xBB\xBF%s", files[i])).token, token);
        for (int form = 0; form < 4; form++)
            assert_string_equal(from_utf16(files[i], form & 1, form & 2).token, token);
    }
}

TEST(an_unusable_file_is_explained_without_being_quoted) {
    const char *files[][2] = {
        {"org: team\naccessToken: v1.AbC-dEf_123", "has no refreshToken"},
        {"org: a\nrefreshToken: \"v1.AbC-dEf_123", "not valid YAML (line 2"},
        {"token: v1.AbC-dEf_123\ntoken: other", "same key twice"},
        {"a: &x v1.AbC-dEf_123\ntoken: *x", "alias"},
        {"[a]: v1.AbC-dEf_123", "key that is not text"},
        {"\"v1.AbC-dEf_123\\0\"", "NUL"},
        {"\xE2\x80\x9Cv1.AbC-dEf_123\xE2\x80\x9D", "curly quote"},
    };
    for (size_t i = 0; i < TF_COUNT(files); i++) {
        spot_credential found = from_file(files[i][0]);
        assert_null(found.token);
        assert_mentions(found.problem, files[i][1]);
        assert_null(strstr(found.problem, "AbC"));
    }
    spot_credential blank = from_file("# nothing yet\n");
    assert_true(!blank.token && !blank.problem);
}

TEST(a_pasted_token_is_unwrapped) {
    const char *pasted[] = {" v1.AbC-dEf_123\r\n", "bearer  v1.AbC-dEf_123",
                            "'Bearer v1.AbC-dEf_123'", "\xEF\xBB\xBFv1.AbC-dEf_123"};
    for (size_t i = 0; i < TF_COUNT(pasted); i++)
        assert_string_equal(spot_find_credential(arena, pasted[i]).token, token);
}

TEST(a_token_file_that_cannot_be_read_is_not_passed_over) {
    tf_set_variable("RXTSPOT_TOKEN", NULL);
    tf_set_variable("SPOT_REFRESH_TOKEN", "another-account");
    tf_set_variable("RXTSPOT_TOKEN_FILE", token);
    assert_string_equal(
        spot_find_credential(arena, NULL).problem,
        "The file that RXTSPOT_TOKEN_FILE names cannot be read: No such file or directory.");
    tf_set_variable("RXTSPOT_TOKEN_FILE", "/");
    assert_mentions(spot_find_credential(arena, NULL).problem, "cannot be read");
}

static const char *jwt(const char *payload) {
    char *encoded = tf_base64_encode(arena, payload, strlen(payload));
    return tf_format(arena, "e30.%.*s.c2ln", (int)strcspn(encoded, "="), encoded);
}

TEST(claims_name_the_namespace) {
    spot_claims claims;
    const char *good = jwt("{\"org_id\":\"org_AbC\",\"exp\":20.5,\"iat\":\"x\"}");
    assert_true(spot_read_claims(&claims, arena, good));
    assert_string_equal(claims.namespace, "org-abc");
    assert_true(claims.expires_at == 20 && claims.issued_at == 0 && !claims.issuer);
    const char *bad[] = {token, "a..b", jwt("{}"), jwt("{\"org_id\":\"a/..\"}"),
                         tf_format(arena, "%s\r\nX: y", good)};
    for (size_t i = 0; i < TF_COUNT(bad); i++)
        assert_false(spot_read_claims(&claims, arena, bad[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(files_read_alike_however_they_were_saved),
        CASE(an_unusable_file_is_explained_without_being_quoted),
        CASE(a_pasted_token_is_unwrapped),
        CASE(a_token_file_that_cannot_be_read_is_not_passed_over),
        CASE(claims_name_the_namespace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
