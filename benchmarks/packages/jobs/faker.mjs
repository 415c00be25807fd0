import { faker } from "@faker-js/faker/locale/de";

export default async () => {
  faker.seed(7);
  return [faker.person.fullName(), faker.location.streetAddress(), faker.string.uuid(), faker.finance.iban()].join();
};
