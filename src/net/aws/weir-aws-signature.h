#pragma once

#include "weir-aws-keys.h"

G_BEGIN_DECLS

/* These pure functions make AWS's Signature Version 4. */

/* This is the SHA-256 of an empty body. */
#define WEIR_AWS_EMPTY_HASH "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

typedef struct
{
  const char *method; /* (unowned) */
  /* (unowned) As S3 wants it, the path keeps its double slashes and its dots. */
  const char *path;
  const char *query;          /* (unowned) (nullable) */
  const char *const *headers; /* (unowned) All of these "Name: value" lines are signed. */
  const char *body_hash;      /* (unowned) */
  const char *time;           /* (unowned) The time has the form 20150830T123600Z. */
  const char *region;         /* (unowned) */
  const char *service;        /* (unowned) */
} WeirAwsRequest;

/* Returns the value of the Authorization header. */
char *weir_aws_signature_make (const WeirAwsRequest *request, const WeirAwsKeys *keys);

/* Returns the escaped @path in the one spelling that is signed, in which every byte but letters,
 * digits and "-._~/" is escaped once. */
char *weir_aws_signature_spell_path (const char *path, gboolean plus_is_space);

G_END_DECLS
