export const CollectionSettings = (_: { collection: string }) => null;
