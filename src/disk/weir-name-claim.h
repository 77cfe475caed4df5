#pragma once

#include "weir-name-registry.h"

G_BEGIN_DECLS

/* A claim is the search for a name that no other row and no other program's file has.
 *
 * Each round looks at the folder and then asks the queue, so that no transaction is open while
 * Weir waits for the disk. If the name is taken, the next round tries a numbered name. */
typedef struct _WeirNameClaim WeirNameClaim;

typedef enum
{
  WEIR_CLAIM_AGAIN,
  WEIR_CLAIM_FREE,
  WEIR_CLAIM_SKIP, /* A file has the name, and the user wants such files left as they are. */
} WeirClaim;

/* The name that @file has is kept if possible, and @wanted may then be NULL. The claim borrows
 * @options and @suffix. */
WeirNameClaim *weir_name_claim_new (const WeirFile *file,
                                    const char *wanted,
                                    const WeirOptions *options,
                                    const char *suffix);
void weir_name_claim_free (WeirNameClaim *claim);

/* Runs the first half of a round, outside any transaction. Returns a descriptor of the folder
 * that would hold the file, or -1 after setting @error. */
int weir_name_claim_look (WeirNameClaim *claim,
                          const WeirFile *file,
                          WeirNameRegistry *registry,
                          GError **error);

/* Runs the second half of a round, inside a transaction. The name is put in @result unless
 * another round is needed.
 * @way is set to the value of WeirPartial.claimed that the part file must have. */
WeirClaim weir_name_claim_ask (WeirNameClaim *claim,
                               const WeirFile *file,
                               WeirResult *result,
                               WeirNameRegistry *registry,
                               int *way);

/* Returns whether a download with these @flags may replace a file that has its name. */
gboolean weir_name_claim_may_replace (WeirFileFlags flags, const WeirOptions *options);

G_END_DECLS
