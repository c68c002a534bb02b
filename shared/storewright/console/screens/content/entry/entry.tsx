export const Entry = ({ id }: { collection: string; locale: string; id: string }) => <h2>{id}</h2>;

export async function newEntry(_collection: string, _locale: string) {}
