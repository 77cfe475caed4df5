#pragma once

#include <glib.h>

#include "weir-provenance.h"

G_BEGIN_DECLS

/* A WeirWant says what a request is for. Each protocol has its own way to ask for these. */
typedef enum
{
  WEIR_WANT_FILE,
  WEIR_WANT_LISTING, /* This is a listing request. Over FTP, it lists a folder. */
  /* This is a metadata request. It asks for the file's size and version, with as little of the
   * body as possible. */
  WEIR_WANT_METADATA,
} WeirWant;

typedef struct _WeirRequest WeirRequest;

/* Returns the "Name: value" lines that authorise @hop, or NULL if it has none for that URL. The
 * function is called again after each redirect, so a credential never follows one to another
 * origin. */
typedef GStrv (*WeirSignFunc) (const WeirRequest *hop);

/* One request, by any protocol. A copy that weir_request_copy() made owns its URLs, headers, body
 * and validator. */
struct _WeirRequest
{
  const char *url; /* (unowned) */
  WeirProvenance provenance;
  WeirWant wants;

  /* The method, headers, body and sign function apply to HTTP only, and each may be NULL. */
  const char *method; /* (unowned) (nullable) The method is a static string. NULL means GET. */
  const char *const *headers; /* (unowned) (nullable) These "Name: value" lines hold no secret. */
  GBytes *body;               /* (unowned) (nullable) */
  WeirSignFunc sign;

  /* With an offset above 0, the request asks for the file from that byte on, provided that the file
   * is still the version with this validator and length. With WEIR_WANT_METADATA, the validator
   * asks whether that version is still current. */
  gint64 offset;
  const char *validator; /* (unowned) (nullable) */
  gint64 length;         /* The length is -1 if it is not known. */
  /* With an end above 0, the request is for a piece that ends here, and only exactly that piece
   * continues the file. If there is no validator, any version of the right length will do. */
  gint64 end;

  gint64 listed_size; /* A list or a source says that the file has exactly this size, or 0. */
  /* (unowned) (nullable) Redirects have led from the URL to this target before. A piece is asked
   * for there first, and at the URL only if that fails. */
  const char *target;
  gboolean is_target_insecure; /* One of those redirects led from https to http. */

  gint64 listed_time;  /* A source says that it was last changed at exactly this time, or 0. */
  gboolean has_waited; /* A redirect that names a wait is followed at once. */
};

/* Makes @copy own what it points to, until it is cleared. */
void weir_request_copy (WeirRequest *copy, const WeirRequest *request);
void weir_request_clear (WeirRequest *copy);

gboolean weir_request_is_head (const WeirRequest *request);

G_END_DECLS
