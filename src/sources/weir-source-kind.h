#pragma once

#include "weir-json-input.h"
#include "weir-listing.h"
#include "weir-page-links.h"
#include "weir-request.h"
#include "weir-share-link.h"

G_BEGIN_DECLS

/* A kind of source is one service or protocol that Weir can list, such as S3 or Zenodo.
 *
 * A kind does no I/O. It names the listing requests that it needs, and the engine hands it each
 * reply in a WeirListing. Requests are stored in the queue, so a kind keeps no state in memory:
 * whatever it must remember goes into the note of the next request.
 *
 * To add a kind, define a WeirSourceKind in a file of its own, declare it below, and add it to the
 * table in weir-source.c. */
typedef struct
{
  const char *name; /* (unowned) Queues store this name, so it must never change. */

  /* (unowned) (nullable) This regular expression matches the addresses of this kind. */
  const char *pattern;
  /* (nullable) Makes the first listing request for an @address that matches the pattern. @parts are
   * the groups of the match. The kind of the request is filled in afterwards. */
  WeirNextRequest (*make_first_request) (WeirListing *listing, const char *address, GStrv parts);
  /* (nullable) A kind for which one pattern is not enough has this function in its place. The
   * function adds the first listing request if @address is of this kind, and returns whether it is.
   * A kind that has neither is reached only through the requests of other kinds. */
  gboolean (*begin) (WeirListing *listing, const char *address);
  /* This is TRUE if a web address of this kind is never the address of a single file. */
  gboolean is_evident;
  /* (unowned) (nullable) The web page at an address of such a kind is of no use, and is never
   * saved. Each address holds one of these texts, which spares other URLs the pattern. */
  const char *page_marks[2];

  /* (nullable) Sets the method, headers and body of a listing request that is no plain GET. */
  void (*shape_request) (WeirRequest *request);
  /* (nullable) Reads a reply. A kind has either this function or read_json(). */
  void (*read) (WeirListing *listing);
  /* (nullable) Reads a reply in JSON. @object is NULL if an optional request found nothing. */
  void (*read_json) (WeirListing *listing, JsonObject *object);
  /* (nullable) Returns whether the body of @reply is needed. A kind that asks for a web page may
   * get a large file instead. */
  gboolean (*wants_body) (const WeirListingRequest *request, const WeirReplyFacts *reply);
  /* (nullable) Returns whether @request only finds out if a name is a folder or a file. */
  gboolean (*is_probe) (const WeirListingRequest *request);
  /* This is TRUE if a folder may be a link to one above it. */
  gboolean may_loop;

  /* (nullable) Returns the URL for an @address in this kind's own scheme, or for a web page
   * under /blob/ that shows one file. Returns NULL for any other address. */
  char *(*dup_file_url) (const char *address);
  /* (nullable) Authorises requests to this service, whether or not a listing led to them. */
  WeirSignFunc sign;

  /* (unowned) (nullable) Each share link of this kind holds this lower-case text, which spares
   * other URLs any further look. See weir-share-link.h. */
  const char *link_mark;
  /* This is TRUE if other sites have links of the same form. Only a web page is then looked at, and
   * read_share_page() returns the URL that was asked for if the page is not the service's. */
  gboolean link_is_ambiguous;
  /* A kind with a link mark has this function. It returns the URL at which the file of the share
   * link @url is sent, or NULL if @url is no share link. */
  char *(*dup_download_url) (const char *url);
  /* (nullable) Returns the URL to request after @page. Otherwise it may say why there is none. */
  char *(*read_share_page) (const WeirSharePage *page, GError **error);
} WeirSourceKind;

extern const WeirSourceKind weir_source_azure;
extern const WeirSourceKind weir_source_dataverse;
extern const WeirSourceKind weir_source_doi;
extern const WeirSourceKind weir_source_drive;
extern const WeirSourceKind weir_source_dropbox;
extern const WeirSourceKind weir_source_ena;
extern const WeirSourceKind weir_source_figshare;
extern const WeirSourceKind weir_source_ftp;
extern const WeirSourceKind weir_source_gcs;
extern const WeirSourceKind weir_source_github;
extern const WeirSourceKind weir_source_hugging_face;
extern const WeirSourceKind weir_source_internet_archive;
extern const WeirSourceKind weir_source_invenio;
extern const WeirSourceKind weir_source_nextcloud;
extern const WeirSourceKind weir_source_osf;
extern const WeirSourceKind weir_source_s3;
extern const WeirSourceKind weir_source_sftp;
extern const WeirSourceKind weir_source_sharepoint;
extern const WeirSourceKind weir_source_signposting;
extern const WeirSourceKind weir_source_thredds;
extern const WeirSourceKind weir_source_web;
extern const WeirSourceKind weir_source_webdav;
extern const WeirSourceKind weir_source_zip;

/* Begins @address as the kind that recognises it, and returns whether any kind does. */
gboolean weir_source_kind_begin_known (WeirListing *listing, const char *address);

/* Returns the kind whose share link @url is, and sets @download_url. Returns NULL for other URLs.
 */
const WeirSourceKind *weir_source_kind_find_for_link (const char *url, char **download_url);

/* Adds the first listing request for the S3 bucket at @bucket_url. */
void weir_source_s3_begin_bucket (WeirListing *listing,
                                  const char *bucket_url,
                                  const char *prefix,
                                  const char *bucket);

/* Begins the web address @url as a folder in a private bucket if its reply shows that it is one,
 * and returns whether it did. The bucket's name must be the first part of the path. */
gboolean weir_source_s3_begin_private (WeirListing *listing, const char *url);

/* Adds the files that a web page points programs to, and returns whether there were any. */
gboolean weir_source_signposting_read (WeirListing *listing, const WeirPageLinks *page);

/* Adds the request that reads @address as a web page, which is the last resort. */
void weir_source_web_begin (WeirListing *listing, const char *address);
/* Returns whether the web @page from @url has the words of a server's index. */
gboolean
weir_source_web_is_marked_index (WeirListing *listing, const WeirPageLinks *page, const char *url);

/* Adds the first request for the WebDAV folder at @url. The source's own folder is named @top, or
 * after the URL if @top is NULL. */
void weir_source_webdav_begin (WeirListing *listing, const char *url, const char *top);
/* Asks whether @url speaks WebDAV. If it does not, it is read as a web page with @web_note. */
void weir_source_webdav_try (WeirListing *listing, const char *url, const char *web_note);

/* Begins @url as a THREDDS catalog if the body of @listing is one, and returns whether it is. */
gboolean weir_source_thredds_begin_catalog (WeirListing *listing, const char *url);

/* A reply that is a JSON array is handed to a kind as an object with one member of this name. */
#define WEIR_SOURCE_ARRAY "[]"

/* Returns the body as a JSON object, or NULL if the body is neither an object nor an array. A body
 * past the limits abandons the listing. */
JsonObject *weir_source_kind_parse_json (WeirListing *listing);

/* Returns the member @name if it is a number or a string of digits, or else 0. */
gint64 weir_source_kind_get_number (JsonObject *object, const char *name);
gboolean weir_source_kind_is_true (JsonObject *object, const char *name);

/* Returns a time in Unix seconds, or 0 if @text is NULL, or written neither as ISO 8601 nor as HTTP
 * has it. */
gint64 weir_source_kind_parse_time (const char *text);
/* Returns the nullable ETag @text in quotes, as a reply has it, or NULL if it is empty or weak.
 * @listing owns the result. */
const char *weir_source_kind_get_tag (WeirListing *listing, const char *text);

/* Returns the member @name as a checksum of @algorithm, or NULL if the member is not one. @listing
 * owns the result. */
const char *weir_source_kind_get_checksum (WeirListing *listing,
                                           const char *algorithm,
                                           JsonObject *object,
                                           const char *name);
/* Fails @listing if the record that it has read shows no files. */
void weir_source_kind_require_files (WeirListing *listing);
/* Fails @listing because its reply, or an entry in it, has an unknown shape. */
void weir_source_kind_fail_shape (WeirListing *listing);
/* Fails @listing because it repeats an entry, which may stand in the place of another. */
void weir_source_kind_fail_overlap (WeirListing *listing);
/* Fails @listing because it leads to @url, which lies outside the source. */
void weir_source_kind_fail_elsewhere (WeirListing *listing, const char *url);
/* Returns the objects in the array @name, and fails @listing unless it is an array of objects. The
 * result is never NULL, and does not own the objects. */
GPtrArray *
weir_source_kind_list_entries (WeirListing *listing, JsonObject *object, const char *name);
/* Fails @listing if it has found fewer distinct entries than the service says there are. */
void weir_source_kind_check_total (WeirListing *listing, gint64 n_found, gint64 total);
/* Returns how many distinct URLs the files of @listing have. */
guint weir_source_kind_count_files (const WeirListing *listing);
/* Adds @url as the only file, because nothing could be listed below that name. */
void weir_source_kind_try_as_file (WeirListing *listing, const char *url);
/* Adds the share link @url as the only file. */
void weir_source_kind_add_share_link (WeirListing *listing, const char *url);
/* Returns the nullable @title as one part of a path. @listing owns the result. */
const char *weir_source_kind_get_name (WeirListing *listing, const char *title);

G_END_DECLS
