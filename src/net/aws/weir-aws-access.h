#pragma once

#include "weir-aws-profile.h"
#include "weir-sign-in.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* WeirAwsAccess holds one list's S3 keys, and what the list has learnt about buckets. It lives on
 * one thread, and renews keys on another.
 *
 * Keys that were typed go to exactly one origin. Elsewhere the profile's keys apply, as far as
 * weir_aws_place_may_get_keys() lets them. */
typedef struct _WeirAwsAccess WeirAwsAccess;

typedef struct
{
  gboolean is_private; /* Keys have opened the bucket, so requests are signed at once. */
  gboolean has_served_file;
  gboolean wants_payer;
  char *region; /* (owned) (nullable) The server has named this region. */
} WeirAwsBucket;

/* A WeirAwsOffer says what keys there are for one URL. It is valid until the next call. */
typedef struct
{
  gboolean is_possible; /* There are keys, or a process may give some. */
  gboolean is_typed;
  gboolean is_named;    /* An option named the profile, so the first request is signed too. */
  WeirAwsKeys *keys;    /* (unowned) (nullable) */
  const char *region;   /* (unowned) This is the region to try if no better one is known. */
  const char *problem;  /* (unowned) (nullable) This says why there are no keys, or no new ones. */
  gboolean is_withheld; /* There are keys, but they are for another server. */
  gboolean is_unasked;  /* There are keys for the server, but the user has not named the bucket. */
} WeirAwsOffer;

WeirAwsAccess *weir_aws_access_new (void);
void weir_aws_access_free (WeirAwsAccess *self);
/* Takes over @profile. */
void weir_aws_access_set_profile (WeirAwsAccess *self, WeirAwsProfile *profile);
/* Uses the typed keys of @answer. If its endpoint is on another server than its origin, that server
 * gets the keys, and also the requests for the origin. */
void weir_aws_access_give (WeirAwsAccess *self, const WeirSignIn *answer);
/* Stops any renewal, and forgets the buckets. */
void weir_aws_access_rest (WeirAwsAccess *self);

/* Returns the endpoint that was typed in place of @origin, or NULL. */
const char *weir_aws_access_get_detour (WeirAwsAccess *self, const char *origin);
WeirAwsOffer
weir_aws_access_get_offer (WeirAwsAccess *self, const WeirUrl *url, const char *origin);
/* The result is valid until the next call. */
WeirAwsBucket *weir_aws_access_get_bucket (WeirAwsAccess *self, const WeirUrl *url);

/* Starts to renew the profile's keys if that is due, or if they @were_refused and may have been
 * replaced. Returns NULL if a request can go ahead. Otherwise the result is cancelled when the
 * renewal has ended. */
GCancellable *weir_aws_access_renew (WeirAwsAccess *self, gboolean were_refused);
void weir_aws_access_note_accepted (WeirAwsAccess *self, const WeirAwsKeys *keys);

G_END_DECLS
