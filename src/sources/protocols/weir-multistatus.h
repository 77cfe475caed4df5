#pragma once

#include "weir-request.h"
#include "weir-xml-body.h"

G_BEGIN_DECLS

/* A WebDAV server answers PROPFIND with a "multistatus" document, which describes the resource that
 * was asked for and, if that is a folder, the resources in it. */

/* The listing owns the strings of a WeirResource. */
typedef struct
{
  const char *name;  /* (unowned) (nullable) The resource that was asked for has no name. */
  const char *title; /* (unowned) (nullable) The server shows the resource under this name. */
  gboolean is_folder;
  WeirEntry file; /* This has the size, time, tag and checksum. */
} WeirResource;

typedef struct
{
  WeirXmlBody body;
  GStrv asked; /* (owned) (nullable) These names make up the path that was asked for. */
} WeirMultistatus;

/* Makes @request a PROPFIND. */
void weir_multistatus_ask (WeirRequest *request, gboolean with_children);
gboolean weir_multistatus_wants_body (const WeirListingRequest *request,
                                      const WeirReplyFacts *reply);

/* Prepares the zeroed @self, and returns whether @listing has a multistatus document. */
gboolean weir_multistatus_begin (WeirMultistatus *self, WeirListing *listing);
void weir_multistatus_clear (WeirMultistatus *self);

/* Reads the next resource, and returns FALSE at the end. A resource that the server could not
 * describe, or that lies outside the folder, fails the listing and is passed over. */
gboolean weir_multistatus_next (WeirMultistatus *self, WeirResource *resource);

/* Adds the address that was asked for as the only file. */
void weir_multistatus_add_lone_file (WeirListing *listing, const WeirResource *resource);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirMultistatus, weir_multistatus_clear)

G_END_DECLS
