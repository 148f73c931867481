"""Patches for `DjangoAdmin`, in a module that its server can import."""


def raise_on_save(admin):
    def save_model(*_):
        raise RuntimeError("The disk is on fire")

    admin.BoatAdmin.save_model = save_model
