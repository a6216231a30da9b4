"""Questions about the IR. An analysis returns facts and changes nothing."""
