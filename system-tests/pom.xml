<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hawser</groupId>
    <artifactId>hawser-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hawser-system-tests</artifactId>
  <description>Tests with real processes, the layer rules, and the lint of the examples</description>

  <properties>
    <!-- An example is one file that runs with nothing but Hawser: no package, no annotations. -->
    <errorprone.exemptions>-Xep:DefaultPackage:OFF -Xep:RequireExplicitNullMarking:OFF</errorprone.exemptions>
    <maven.install.skip>true</maven.install.skip>
    <!-- The phase test runs the tests with the tag "quick", and integration-test all others. -->
    <quick.tier.tags>quick</quick.tier.tags>
    <slow.tier.phase>integration-test</slow.tier.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-capi</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <version>2.26.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.github.siom79.japicmp</groupId>
      <artifactId>japicmp</artifactId>
      <version>0.27.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../examples</sourceDirectory>
    <plugins>
      <!-- The example of a test is run as one. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>junit/**</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../examples/junit/src/test/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- junit-platform.properties says which classes run side by side. -->
          <forkCount>1</forkCount>
          <!-- This JVM mostly waits, and its compiler would take a core from the jobs. -->
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED</argLine>
          <systemPropertyVariables>
            <checkout>${project.basedir}/..</checkout>
            <hawser.version>${project.version}</hawser.version>
            <maven.downloads>${settings.localRepository}</maven.downloads>
            <maven.home>${maven.home}</maven.home>
            <programs>${project.build.testOutputDirectory}</programs>
            <!-- ArchUnit brings the logging interface, which would complain of having no back end. -->
            <slf4j.internal.verbosity>ERROR</slf4j.internal.verbosity>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <groups>${quick.tier.tags}</groups>
            </configuration>
          </execution>
          <execution>
            <id>slow-tier</id>
            <phase>${slow.tier.phase}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <excludedGroups>quick</excludedGroups>
              <!-- A class may have tests in both tiers, and so two reports. -->
              <reportsDirectory>${project.build.directory}/slow-tier-reports</reportsDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Tests that -Dtest names run once, in the phase test, whatever their tier. -->
    <profile>
      <id>named-tests</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <quick.tier.tags/>
        <slow.tier.phase>none</slow.tier.phase>
      </properties>
    </profile>
  </profiles>
</project>
