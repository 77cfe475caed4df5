#pragma once

#include "weir-import.h"
#include "weir-listing-request.h"
#include "weir-reply-facts.h"
#include "weir-source-facts.h"

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirListedFile is a file that a reply lists. It has fewer members than a WeirEntry, since one
 * reply may list a million files. */
typedef struct
{
  const char *url; /* (unowned) */
  /* (unowned) (nullable) This is the file's path, which starts with the source's own folder. */
  const char *name;
  const char *checksum; /* (unowned) (nullable) */
  const char *tag;      /* (unowned) (nullable) */
  gint64 size;
  gint64 time;
  WeirProvenance provenance;
  guint size_is_rough : 1;
  guint name_may_repeat : 1;
} WeirListedFile;

/* A WeirListing is the reply to one listing request, while that reply is being read.
 *
 * The engine fills in the request and the reply. The kind of source then adds the files that it
 * finds, and the further listing requests that it needs. The listing owns all the strings of those
 * findings, so a kind can build strings with weir_listing_print() and never free them. */
typedef struct
{
  /* For an address that has just been given, the request is empty and there is no reply. */
  const WeirListingRequest *request; /* (unowned) */
  const char *url;                   /* (unowned) */
  const WeirReplyFacts *reply;       /* (unowned) (nullable) */
  /* (unowned) (nullable) The body is NULL if there is none, or if it was not wanted. */
  const GString *body;
  const WeirSelection *selection; /* (unowned) */
  GCancellable *cancellable;      /* (unowned) (nullable) */
  gboolean has_left_tls;          /* The way to this request has left TLS, as in WeirProvenance. */

  /* The remaining members hold the findings. */
  GStringChunk *strings; /* (owned) */
  GArray *files;         /* (owned) Each element is a WeirListedFile. */
  GArray *requests;      /* (owned) Each WeirEntry is a further listing request. */
  GArray *sums;          /* (owned) Each WeirEntry has a name and a checksum. */
  char *title;           /* (owned) (nullable) */
  /* (owned) (nullable) The remark tells the user about something that is not a failure. */
  char *remark;
  /* (owned) (nullable) What was found before the error still counts, unless the listing was
   * abandoned. */
  GError *error;

  WeirListingRequest renamed; /* This is the request once its folder or origin has changed. */
  WeirDoubts doubts;
  gsize n_kept_bytes;
  gboolean is_abandoned; /* The reply is past a limit, or the reading was cancelled. */
} WeirListing;

/* A WeirNextRequest describes a further listing request. That request inherits the kind, the folder
 * and the depth of the current request, unless they are given here. */
typedef struct
{
  const char *url;  /* (unowned) */
  const char *note; /* (unowned) (nullable) */
  WeirListingRequestFlags flags;
  const char *subfolder; /* (unowned) (nullable) The request lists the subfolder with this name. */
  const char *kind;      /* (unowned) (nullable) */
  /* (unowned) (nullable) The request begins a source, whose own folder has this name. */
  const char *top;
} WeirNextRequest;

void weir_listing_init (WeirListing *self,
                        const WeirListingRequest *request,
                        const char *url,
                        const WeirSelection *selection);
void weir_listing_clear (WeirListing *self);

/* Adds @file, whose name is its path below the request's folder. If @file has no name, the server
 * names it. */
void weir_listing_add_file (WeirListing *self, WeirEntry file);

/* Adds @url as the only file, because the address that was to be listed is itself a file. */
void weir_listing_add_lone_file (WeirListing *self, const char *url);

void weir_listing_add_request (WeirListing *self, WeirNextRequest next);
/* Returns the provenance of @url, which this reply names, in a source whose own origin is
 * @origin. */
WeirProvenance
weir_listing_get_provenance (const WeirListing *self, const char *url, const char *origin);
/* Fails the listing with @error, and drops all its findings. Takes over @error. */
void weir_listing_abandon (WeirListing *self, GError *error);
/* Returns whether to read on. Call this before each entry of a reply, because it abandons a listing
 * that is cancelled or has grown too large. */
gboolean weir_listing_goes_on (WeirListing *self);
void weir_listing_fail (WeirListing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* These two functions return a string that lives as long as the listing. weir_listing_keep() takes
 * over @text, and returns NULL if @text is NULL. */
const char *weir_listing_keep (WeirListing *self, char *text);
const char *weir_listing_print (WeirListing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Escapes @text as a path. With @is_value, escapes it as one part of a path or of a query. */
const char *weir_listing_escape (WeirListing *self, const char *text, gboolean is_value);
const char *weir_listing_unescape (WeirListing *self, const char *text);

/* Adds a clause to the remark of the listing. */
void weir_listing_remark (WeirListing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Gives the source's own folder this @name, for all that is found from now on. */
void weir_listing_rename_top (WeirListing *self, const char *name);

/* Makes the origin of @url the one that the user has named, for all that is found from now on. */
void weir_listing_move_origin (WeirListing *self, const char *url);

/* Returns the last part of @path that is not empty, or else @otherwise. */
const char *weir_listing_get_last_part (WeirListing *self, const char *path, const char *otherwise);

/* Returns the groups of @pattern in @text, counted from 1, or NULL if there is no match. A group
 * that took no part is an empty string. */
GStrv weir_listing_match (const char *pattern, const char *text);
gboolean weir_listing_matches (const char *pattern, const char *text);

/* Returns the URL that redirects led to, or else the URL of the request. */
const char *weir_listing_get_final_url (const WeirListing *self);

/* Returns the whole URLs with this @relation in the reply's Link header. The listing owns the
 * strings. */
GPtrArray *weir_listing_list_links (WeirListing *self, const char *relation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirListing, weir_listing_clear)

G_END_DECLS
