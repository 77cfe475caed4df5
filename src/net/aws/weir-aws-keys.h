#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* WeirAwsKeys are the keys of an S3 account. They are reference-counted, and never change. */
typedef struct
{
  char *id;      /* (owned) */
  char *secret;  /* (owned) */
  char *token;   /* (owned) (nullable) Temporary keys come with a session token. */
  gint64 expiry; /* The keys expire at this time in Unix seconds, which is G_MAXINT64 if unknown. */
} WeirAwsKeys;

/* Returns NULL if @id or @secret is missing, or if a header could not carry the keys. Each argument
 * is nullable, and spaces around it are dropped. */
WeirAwsKeys *weir_aws_keys_new (const char *id, const char *secret, const char *token);
WeirAwsKeys *weir_aws_keys_ref (WeirAwsKeys *keys);
void weir_aws_keys_unref (WeirAwsKeys *keys);

/* Reads what a credential_process has printed. Returns NULL if @output is not in that form. */
WeirAwsKeys *weir_aws_keys_parse (const char *output);

/* Runs the credential_process @command without a shell, and blocks until it ends. The error quotes
 * neither the command's arguments nor its output, since both may be secret. */
WeirAwsKeys *weir_aws_keys_run_process (const char *command, GCancellable *stop, GError **error);

/* Returns when keys that were fetched @now should be renewed. All times are in Unix seconds. */
gint64 weir_aws_keys_plan_renewal (gint64 expiry, gint64 now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirAwsKeys, weir_aws_keys_unref)

G_END_DECLS
