#pragma once

#include <glib.h>

#include "weir-provenance.h"

G_BEGIN_DECLS

/* What a request is for. Each protocol has its own way to ask for these. */
typedef enum
{
  WEIR_WANT_FILE,
  WEIR_WANT_LISTING,  /* A page of a source's listing. Over FTP, that is a folder. */
  WEIR_WANT_METADATA, /* The file's size and version, with as little of its body as possible. */
} WeirWant;

typedef struct _WeirRequest WeirRequest;

/* Returns the "Name: value" lines that authorise @hop, or NULL if it has none for that URL. It is
 * called again after each redirect, so a credential never follows one to another origin. */
typedef GStrv (*WeirSignFunc) (const WeirRequest *hop);

/* One request, by any protocol. Its pointers are borrowed, except in a copy. */
struct _WeirRequest
{
  const char *url;
  WeirProvenance provenance;
  WeirWant wants;

  /* These four apply to HTTP only, and each is nullable. */
  const char *method;         /* A static string. NULL means GET. */
  const char *const *headers; /* "Name: value" lines that hold no secret. */
  GBytes *body;
  WeirSignFunc sign;

  /* With an offset above 0, the request asks for the file from that byte on, provided that the file
   * is still the version with this validator and length. With WEIR_WANT_METADATA, the validator
   * asks whether that version is still current. */
  gint64 offset;
  const char *validator; /* (nullable) */
  gint64 length;         /* -1 if it is not known. */
  /* Above 0, the request is for a piece that ends here, and only exactly that piece continues the
   * file. If there is no validator, any version of the right length will do. */
  gint64 end;

  gboolean has_waited; /* A redirect that names a wait is followed at once. */
};

/* Makes @copy own what it points to, until it is cleared. */
void weir_request_copy (WeirRequest *copy, const WeirRequest *request);
void weir_request_clear (WeirRequest *copy);

gboolean weir_request_is_head (const WeirRequest *request);

G_END_DECLS
