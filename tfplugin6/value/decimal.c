#include "tfplugin6/decimal.h"

#include <math.h>
#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes `digits` with the point after the first `point` of them, which may lie outside. */
static const char *canonical(tf_arena *arena, bool negative, const char *digits, long point) {
    for (; *digits == '0'; digits++) point--;
    long count = (long)strlen(digits);
    while (count && digits[count - 1] == '0') count--;
    if (!count) return "0";
    char *text = tf_alloc(arena, (size_t)(count + labs(point)) + 4, 1), *at = text;
    if (negative) *at++ = '-';
    for (long i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
        if (i == point) *at++ = '.';
        *at++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    return text;
}

static const char *skip_sign(bool *negative, const char *at) {
    *negative = *at == '-';
    return at + (*at == '-' || *at == '+');
}

const char *tf_decimal_parse(tf_arena *arena, const char *text, size_t length) {
    static const char decimal_digits[] = "0123456789";
    char copy[TF_DECIMAL_MAX_LENGTH + 1], digits[TF_DECIMAL_MAX_LENGTH + 1];
    if (!length || length > TF_DECIMAL_MAX_LENGTH) return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';

    bool negative, shrinks = false;
    const char *at = skip_sign(&negative, copy);
    size_t whole = strspn(at, decimal_digits), fraction = 0;
    memcpy(digits, at, whole);
    at += whole;
    if (*at == '.') {
        fraction = strspn(++at, decimal_digits);
        memcpy(digits + whole, at, fraction);
        at += fraction;
    }
    digits[whole + fraction] = '\0';

    long exponent = 0;
    if (*at == 'e' || *at == 'E') {
        at = skip_sign(&shrinks, at + 1);
        size_t size = strspn(at, decimal_digits);
        exponent = strtol(at, NULL, 10);
        if (!size || exponent > TF_DECIMAL_MAX_LENGTH) return NULL;
        at += size;
    }
    if (!digits[0] || at != copy + length) return NULL;
    const char *number =
        canonical(arena, negative, digits, (long)whole + (shrinks ? -exponent : exponent));
    return strlen(number) > TF_DECIMAL_MAX_LENGTH ? NULL : number;
}

const char *tf_decimal_from_double(tf_arena *arena, double number) {
    char text[32];
    if (!isfinite(number)) return NULL;
    for (int places = 0; places <= 16; places++) {
        (void)snprintf(text, sizeof text, "%.*e", places, number);
        if (strtod(text, NULL) == number) break;
    }
    return tf_decimal_parse(arena, text, strlen(text));
}

int tf_decimal_compare(const char *a, const char *b) {
    if ((*a == '-') != (*b == '-')) return *a == '-' ? -1 : 1;
    if (*a == '-') return tf_decimal_compare(b + 1, a + 1);
    size_t a_whole = strcspn(a, "."), b_whole = strcspn(b, ".");
    if (a_whole != b_whole) return a_whole < b_whole ? -1 : 1;
    int order = strcmp(a, b);
    return (order > 0) - (order < 0);
}

size_t tf_decimal_places(const char *number) {
    const char *point = strchr(number, '.');
    return point ? strlen(point + 1) : 0;
}

static void must_succeed(int status) {
    if (!status) tf_must(NULL);
}

/* `number` times 10^places. The caller frees it. */
static BIGNUM *scaled(tf_arena *arena, const char *number, size_t places) {
    char *digits = tf_alloc(arena, strlen(number) + places + 1, 1), *at = digits;
    for (const char *from = number; *from; from++)
        if (*from != '.') *at++ = *from;
    memset(at, '0', places - tf_decimal_places(number));
    BIGNUM *integer = NULL;
    must_succeed(BN_dec2bn(&integer, digits));
    return integer;
}

typedef enum { ADD, SUBTRACT, MULTIPLY, FLOOR, CEILING } operation;

static void round_to_multiple(BIGNUM *number, const BIGNUM *step, bool up, BN_CTX *context) {
    BIGNUM *excess = tf_must(BN_new());
    must_succeed(BN_nnmod(excess, number, step, context) && BN_sub(number, number, excess));
    if (up && !BN_is_zero(excess)) must_succeed(BN_add(number, number, step));
    BN_free(excess);
}

static const char *calculate(tf_arena *arena, const char *a, operation what, const char *b) {
    size_t a_places = tf_decimal_places(a), b_places = tf_decimal_places(b);
    size_t places = a_places > b_places ? a_places : b_places;
    BIGNUM *left = scaled(arena, a, places), *right = scaled(arena, b, places);
    BN_CTX *context = tf_must(BN_CTX_new());
    if (what == ADD) {
        must_succeed(BN_add(left, left, right));
    } else if (what == SUBTRACT) {
        must_succeed(BN_sub(left, left, right));
    } else if (what == MULTIPLY) {
        must_succeed(BN_mul(left, left, right, context));
        places *= 2;
    } else {
        round_to_multiple(left, right, what == CEILING, context);
    }
    char *text = tf_must(BN_bn2dec(left));
    const char *digits = text + (*text == '-');
    const char *result =
        canonical(arena, *text == '-', digits, (long)strlen(digits) - (long)places);
    OPENSSL_free(text);
    BN_CTX_free(context);
    BN_free(left);
    BN_free(right);
    return result;
}

const char *tf_decimal_add(tf_arena *arena, const char *a, const char *b) {
    return calculate(arena, a, ADD, b);
}

const char *tf_decimal_subtract(tf_arena *arena, const char *a, const char *b) {
    return calculate(arena, a, SUBTRACT, b);
}

const char *tf_decimal_multiply(tf_arena *arena, const char *a, const char *b) {
    return calculate(arena, a, MULTIPLY, b);
}

const char *tf_decimal_floor(tf_arena *arena, const char *number, const char *step) {
    return calculate(arena, number, FLOOR, step);
}

const char *tf_decimal_ceiling(tf_arena *arena, const char *number, const char *step) {
    return calculate(arena, number, CEILING, step);
}
