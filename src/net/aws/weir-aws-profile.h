#pragma once

#include "weir-aws-keys.h"

G_BEGIN_DECLS

/* A WeirAwsProfile is what the environment and AWS's two shared files say about one account. They
 * are read in the order of AWS's own clients, but no metadata service is ever asked. */
typedef struct
{
  char *name;        /* (owned) (nullable) The name is NULL unless an option gave it. */
  WeirAwsKeys *keys; /* (owned) (nullable) */
  char *process;     /* (owned) (nullable) This credential_process gives the keys. */
  char *region;      /* (owned) (nullable) */
  /* (owned) (nullable) The keys are for the server at this URL, which has no last slash. NULL means
   * Amazon. */
  char *endpoint;
  char *problem; /* (owned) (nullable) This says why keys that were meant to be there are not. */
} WeirAwsProfile;

/* Reads the profile with the nullable @given name from @environment, and from the nullable texts of
 * the two files. */
WeirAwsProfile *weir_aws_profile_parse (const char *given,
                                        GStrv environment,
                                        const char *config,
                                        const char *credentials);
/* Reads the real environment and files. The call blocks, but runs no process. */
WeirAwsProfile *weir_aws_profile_load (const char *name);
void weir_aws_profile_free (WeirAwsProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirAwsProfile, weir_aws_profile_free)

G_END_DECLS
