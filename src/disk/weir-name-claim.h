#pragma once

#include "weir-name-registry.h"

G_BEGIN_DECLS

/* The search for a name that no other row and no other program's file has. Each round looks at the
 * folder and then asks the queue, so that the queue is never held while the disk is waited for. */
typedef struct _WeirNameClaim WeirNameClaim;

typedef enum
{
  WEIR_CLAIM_AGAIN,
  WEIR_CLAIM_FREE,
  WEIR_CLAIM_SKIP, /* A file has the name, and the user wants such files left as they are. */
} WeirClaim;

/* The name that @file has is kept if it can be. @wanted may then be NULL. It borrows the last two.
 */
WeirNameClaim *weir_name_claim_new (const WeirFile *file,
                                    const char *wanted,
                                    const WeirOptions *options,
                                    const char *suffix);
void weir_name_claim_free (WeirNameClaim *claim);

/* The first half of a round, outside any transaction. Returns a descriptor of the folder that would
 * hold the file, or -1 with errno set. */
int weir_name_claim_look (WeirNameClaim *claim, const WeirFile *file, WeirNameRegistry *registry);

/* The second, inside one. Unless it takes another round, the name is put in @result. */
WeirClaim weir_name_claim_ask (WeirNameClaim *claim,
                               const WeirFile *file,
                               WeirResult *result,
                               WeirNameRegistry *registry);

/* Whether something that has the name may make way for a file with these @flags. */
gboolean weir_name_claim_may_replace (WeirFileFlags flags, const WeirOptions *options);

G_END_DECLS
