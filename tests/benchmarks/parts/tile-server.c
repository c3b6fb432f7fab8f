/* An RDP server on loopback, made of FreeRDP's library. It takes any account, and sends each client the same
   RemoteFX tile of random dots 1.5 times a second. It has no desktop and encodes only once, so it can hold thousands.
   usage: tile-server PORT CERTIFICATE KEY */
#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include <freerdp/codec/rfx.h>
#include <freerdp/freerdp.h>
#include <freerdp/peer.h>
#include <winpr/sysinfo.h>

enum { SIDE = 64, FRAME_MS = 667, DOTS = 400, MOST_HANDLES = 32 };

static const char *certificate_file, *key_file;
static wStream *tile;

static wStream *encode_tile(void)
{
    static UINT32 pixels[SIDE * SIDE];
    for (int i = 0; i < DOTS; i++)
        pixels[rand() % (SIDE * SIDE)] = 0xFFFFFF;
    RFX_RECT whole = { 0, 0, SIDE, SIDE };
    RFX_CONTEXT *codec = rfx_context_new(TRUE);
    wStream *encoded = Stream_New(NULL, sizeof pixels);
    rfx_context_set_pixel_format(codec, PIXEL_FORMAT_BGRX32);
    if (!rfx_context_reset(codec, SIDE, SIDE)
        || !rfx_compose_message(codec, encoded, &whole, 1, (BYTE *)pixels, SIDE, SIDE, SIDE * sizeof pixels[0]))
        exit(1);
    return encoded;
}

static BOOL send_frame(rdpContext *context, UINT32 number)
{
    SURFACE_BITS_COMMAND bits = {
        .cmdType = CMDTYPE_STREAM_SURFACE_BITS,
        .destRight = SIDE,
        .destBottom = SIDE,
        .skipCompression = TRUE,
        .bmp = {
            .bpp = 32,
            .codecID = freerdp_settings_get_uint32(context->settings, FreeRDP_RemoteFxCodecId),
            .width = SIDE,
            .height = SIDE,
            .bitmapDataLength = Stream_GetPosition(tile),
            .bitmapData = Stream_Buffer(tile),
        },
    };
    return context->update->SurfaceFrameBits(context, &bits, TRUE, TRUE, number);
}

static BOOL agree(freerdp_peer *peer)
{
    return TRUE;
}

static BOOL prepare(freerdp_peer *peer)
{
    if (!freerdp_peer_context_new(peer))
        return FALSE;
    rdpSettings *settings = peer->context->settings;
    rdpCertificate *certificate = freerdp_certificate_new_from_file(certificate_file);
    peer->PostConnect = agree;
    peer->Activate = agree;
    return freerdp_settings_set_pointer_len(settings, FreeRDP_RdpServerCertificate, certificate, 1)
        && freerdp_settings_set_pointer_len(settings, FreeRDP_RdpServerRsaKey, freerdp_key_new_from_file(key_file), 1)
        && freerdp_settings_set_bool(settings, FreeRDP_NlaSecurity, FALSE)
        && freerdp_settings_set_bool(settings, FreeRDP_NetworkAutoDetect, FALSE)
        && freerdp_settings_set_bool(settings, FreeRDP_RemoteFxCodec, TRUE)
        && freerdp_settings_set_uint32(settings, FreeRDP_ColorDepth, 32)
        && peer->Initialize(peer);
}

static void *serve(void *argument)
{
    freerdp_peer *peer = argument;
    UINT64 due_ms = GetTickCount64();
    UINT32 frames = 0;
    BOOL is_open = prepare(peer);
    while (is_open) {
        HANDLE handles[MOST_HANDLES];
        UINT64 now_ms = GetTickCount64();
        if (now_ms >= due_ms) {
            due_ms += FRAME_MS;
            is_open = !peer->activated || send_frame(peer->context, frames++);
            continue;
        }
        DWORD count = peer->GetEventHandles(peer, handles, MOST_HANDLES);
        if (WaitForMultipleObjects(count, handles, FALSE, due_ms - now_ms) != WAIT_TIMEOUT)
            is_open = peer->CheckFileDescriptor(peer);
    }
    peer->Disconnect(peer);
    freerdp_peer_context_free(peer);
    freerdp_peer_free(peer);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    certificate_file = argv[2];
    key_file = argv[3];
    tile = encode_tile();
    signal(SIGPIPE, SIG_IGN);

    struct sockaddr_in address = { AF_INET, htons(atoi(argv[1])), { htonl(INADDR_LOOPBACK) } };
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, SOMAXCONN) != 0)
        return 1;
    for (;;) {
        pthread_t thread;
        int connection = accept(listener, NULL, NULL);
        if (connection < 0 || pthread_create(&thread, NULL, serve, freerdp_peer_new(connection)) != 0)
            return 1;
        pthread_detach(thread);
    }
}
