/* What the provider assumes of Spot, as far as reading can test it. */
#pragma once

#include "engine/operation.h"

/* The operation's arena owns the text. */
typedef struct {
    enum { SPOT_HOLDS, SPOT_MISMATCH, SPOT_UNTESTED } verdict;
    const char *detail;
} spot_finding;

spot_finding spot_found(const spot_op *op, int verdict, const char *format, ...) TF_PRINTF(3, 4);

/* Each gets an operation that is signed in, and writes nothing. */
typedef spot_finding spot_assumption(spot_op *op);
spot_assumption spot_check_organization, spot_check_not_found, spot_check_paging,
    spot_check_catalogue, spot_check_matrix, spot_check_price_feed;
/* The operation has a kind. */
spot_assumption spot_check_objects;
spot_assumption spot_check_kubeconfigs, spot_check_node_labels, spot_check_annotations;
