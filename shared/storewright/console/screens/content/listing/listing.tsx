import type { Collection } from "../../../entries/collections";

export const Listing = ({ collection }: { collection: Collection; locale: string }) => <h2>{collection.label}</h2>;
