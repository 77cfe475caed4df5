#pragma once

#include "weir-import.h"
#include "weir-listing-request.h"
#include "weir-reply-facts.h"

#include <gio/gio.h>

G_BEGIN_DECLS

/* A file that a page lists. It has fewer members than a WeirEntry, since a page may list a million.
 */
typedef struct
{
  const char *url;
  const char *name; /* Its path, from the source's own folder on; nullable. */
  const char *checksum;
  gint64 size;
  gint64 time;
  WeirProvenance provenance;
  gboolean size_is_rough;
} WeirListedFile;

/* One page of a source being read: what every kind hands its findings to. */
typedef struct
{
  /* Borrowed. For an address that has just been given, there is only an empty page. */
  const WeirListingRequest *request;
  const char *url;
  const WeirReplyFacts *reply;
  const GString *body; /* NULL if there is none, or if it was not wanted. */
  const WeirSelection *selection;
  GCancellable *cancellable; /* Nullable. */
  gboolean has_left_tls;     /* The way to this page has, as in WeirProvenance. */

  /* Owned. */
  GStringChunk *strings;
  GArray *files; /* WeirListedFile. */
  GArray *pages; /* WeirEntry. */
  GArray *sums;  /* WeirEntry, with a name and a checksum each. */
  char *title;   /* Nullable, as are the rest. */
  char *remark;  /* What the user should know, though it is no failure. */
  GError *error; /* What was found before it still counts, unless the listing was abandoned. */

  gsize n_kept_bytes;
  gboolean is_abandoned; /* The page is past a limit, or the reading was cancelled. */
} WeirListing;

/* A page to ask for. It has the kind, folder and depth of this one unless they are given. */
typedef struct
{
  const char *url;
  const char *note;
  WeirListingRequestFlags flags;
  const char *subfolder; /* Its name. */
  const char *kind;
  const char *top; /* With a kind, begins a source that is named so. */
} WeirNextRequest;

void weir_listing_init (WeirListing *self,
                        const WeirListingRequest *request,
                        const char *url,
                        const WeirSelection *selection);
void weir_listing_clear (WeirListing *self);

/* The name in @file is its path below the page's folder. Without one, the server names it. */
void weir_listing_add_file (WeirListing *self, WeirEntry file);

/* The address that was to be listed is itself a file. */
void weir_listing_add_lone_file (WeirListing *self, const char *url);

void weir_listing_add_request (WeirListing *self, WeirNextRequest next);
/* How Weir comes by @url, which this page names, in a source whose own origin is @origin. */
WeirProvenance
weir_listing_get_provenance (const WeirListing *self, const char *url, const char *origin);
/* Fails the page with @error, which it takes over, and drops all that it has found. */
void weir_listing_abandon (WeirListing *self, GError *error);
/* Ask before each entry of a reply. It abandons a listing that is cancelled or has grown too large.
 */
gboolean weir_listing_goes_on (WeirListing *self);
void weir_listing_fail (WeirListing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* These keep the string for as long as the listing. The first takes it over, and passes NULL on. */
const char *weir_listing_keep (WeirListing *self, char *text);
const char *weir_listing_print (WeirListing *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* For a path, or with @is_value for one part of it or of a query. */
const char *weir_listing_escape (WeirListing *self, const char *text, gboolean is_value);
const char *weir_listing_unescape (WeirListing *self, const char *text);

/* The last part of @path that is not empty, or else @otherwise. */
const char *weir_listing_get_last_part (WeirListing *self, const char *path, const char *otherwise);

/* The groups of @pattern in @text, from 1, with "" for those that are not there; or NULL. */
GStrv weir_listing_match (const char *pattern, const char *text);

/* Where redirects led, or else the page's URL. */
const char *weir_listing_get_final_url (const WeirListing *self);

/* The whole URLs with this @relation in the reply's Link header; borrowed strings. */
GPtrArray *weir_listing_list_links (WeirListing *self, const char *relation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirListing, weir_listing_clear)

G_END_DECLS
