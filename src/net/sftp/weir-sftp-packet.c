#include "weir-sftp-packet.h"

#include <string.h>
#include <sys/stat.h>

#define HAS_SIZE 0x1
#define HAS_OWNER 0x2
#define HAS_MODE 0x4
#define HAS_TIMES 0x8
#define HAS_EXTENSIONS 0x80000000
#define OPEN_FOR_READING 0x1
#define MAX_HANDLE 256

/* A Reader that has run out of bytes stays broken, so its user checks only once, at the end. */
typedef struct
{
  WeirSftpBytes rest;
  gboolean is_broken;
} Reader;

static WeirSftpBytes
take (Reader *reader, gsize size)
{
  WeirSftpBytes taken = { reader->rest.data, size };

  reader->is_broken |= size > reader->rest.size;
  if (reader->is_broken)
    return (WeirSftpBytes){ "", 0 };
  reader->rest = (WeirSftpBytes){ taken.data + size, reader->rest.size - size };
  return taken;
}

static guint64
take_number (Reader *reader, gsize size)
{
  WeirSftpBytes bytes = take (reader, size);
  guint64 number = 0;

  for (gsize i = 0; i < bytes.size; i++)
    number = number << 8 | (guint8) bytes.data[i];
  return number;
}

static WeirSftpBytes
take_string (Reader *reader)
{
  return take (reader, take_number (reader, 4));
}

static WeirSftpAttributes
take_attributes (Reader *reader)
{
  WeirSftpAttributes attributes = { .size = -1, .time = -1 };
  guint64 flags = take_number (reader, 4);

  if (flags & HAS_SIZE)
    {
      attributes.size = (gint64) take_number (reader, 8);
      reader->is_broken |= attributes.size < 0;
    }
  if (flags & HAS_OWNER)
    take (reader, 8);
  if (flags & HAS_MODE)
    attributes.type = take_number (reader, 4) & S_IFMT;
  /* The time of the last access comes first. */
  if (flags & HAS_TIMES)
    attributes.time = (guint32) take_number (reader, 8);
  if (flags & HAS_EXTENSIONS)
    for (guint64 n = 2 * take_number (reader, 4); n > 0 && !reader->is_broken; n--)
      take_string (reader);
  return attributes;
}

gboolean
weir_sftp_packet_take_entry (WeirSftpBytes *entries,
                             WeirSftpBytes *name,
                             WeirSftpAttributes *attributes)
{
  Reader reader = { .rest = *entries };

  *name = take_string (&reader);
  /* The second string is a line as "ls -l" would print it. */
  take_string (&reader);
  *attributes = take_attributes (&reader);
  *entries = reader.rest;
  return !reader.is_broken;
}

static WeirSftpBytes
take_entries (Reader *reader)
{
  guint64 count = take_number (reader, 4);
  WeirSftpBytes rest = reader->rest;
  WeirSftpAttributes attributes;
  WeirSftpBytes name;

  for (; count > 0 && !reader->is_broken; count--)
    reader->is_broken = !weir_sftp_packet_take_entry (&rest, &name, &attributes);
  return take (reader, reader->rest.size - rest.size);
}

gssize
weir_sftp_packet_read (WeirSftpBytes input, WeirSftpReply *reply)
{
  Reader reader = { .rest = input };
  guint64 size = take_number (&reader, 4);

  if (size > WEIR_SFTP_MAX_PACKET)
    return -1;
  reader.rest = take (&reader, size);
  if (reader.is_broken)
    return 0;

  *reply = (WeirSftpReply){ .type = take_number (&reader, 1), .bytes.data = "" };
  reply->id = take_number (&reader, 4);
  switch (reply->type)
    {
    case WEIR_SFTP_VERSION:
      break;
    case WEIR_SFTP_STATUS:
      reply->status = take_number (&reader, 4);
      /* Some servers leave the message out. */
      if (reader.rest.size > 0)
        reply->bytes = take_string (&reader);
      break;
    case WEIR_SFTP_HANDLE:
    case WEIR_SFTP_DATA:
      reply->bytes = take_string (&reader);
      break;
    case WEIR_SFTP_NAME:
      reply->bytes = take_entries (&reader);
      break;
    case WEIR_SFTP_ATTRS:
      reply->attributes = take_attributes (&reader);
      break;
    default:
      return -1;
    }
  return reader.is_broken ? -1 : (gssize) size + 4;
}

gboolean
weir_sftp_packet_answers (const WeirSftpReply *reply, const WeirSftpRequest *request)
{
  WeirSftpType asked = request->type;

  switch (reply->type)
    {
    case WEIR_SFTP_STATUS:
      return reply->status != WEIR_SFTP_OK || asked == WEIR_SFTP_CLOSE;
    case WEIR_SFTP_HANDLE:
      return (asked == WEIR_SFTP_OPEN || asked == WEIR_SFTP_OPENDIR) &&
             reply->bytes.size <= MAX_HANDLE;
    case WEIR_SFTP_DATA:
      return asked == WEIR_SFTP_READ && reply->bytes.size <= request->length;
    case WEIR_SFTP_NAME:
      return asked == WEIR_SFTP_READDIR || asked == WEIR_SFTP_REALPATH;
    case WEIR_SFTP_ATTRS:
      return asked == WEIR_SFTP_STAT || asked == WEIR_SFTP_FSTAT;
    default:
      return FALSE;
    }
}

static void
put_number (GString *output, guint64 number, gsize size)
{
  number = GUINT64_TO_BE (number);
  g_string_append_len (output, (const char *) &number + sizeof number - size, (gssize) size);
}

void
weir_sftp_packet_write (GString *output, guint32 id, const WeirSftpRequest *request)
{
  gsize start = output->len;
  guint32 size;

  put_number (output, 0, sizeof size);
  put_number (output, request->type, 1);
  put_number (output, id, 4);
  if (request->type != WEIR_SFTP_INIT)
    {
      put_number (output, request->subject.size, 4);
      g_string_append_len (output, request->subject.data, (gssize) request->subject.size);
    }
  if (request->type == WEIR_SFTP_OPEN)
    {
      put_number (output, OPEN_FOR_READING, 4);
      put_number (output, 0, 4);
    }
  if (request->type == WEIR_SFTP_READ)
    {
      put_number (output, request->offset, 8);
      put_number (output, request->length, 4);
    }

  size = GUINT32_TO_BE (output->len - start - sizeof size);
  memcpy (output->str + start, &size, sizeof size);
}
